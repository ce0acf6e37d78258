package dev.grainline.conformance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * A place that a test's models are exported to.
 *
 * @param settings what {@code grainline.yml} needs for it
 * @param export how a model's file names it
 * @param power takes it down, or brings it back
 */
record Outlet(String settings, String export, Subscriber subscriber, Consumer<Boolean> power) {
  /** A folder of the project. While it is down, a file has its name. */
  static Outlet folder(TestProject project, String name) {
    Path folder = project.directory().resolve(name);
    Path away = project.directory().resolve(name + ".away");
    return new Outlet(
        "",
        "{path: " + name + "}",
        new Subscriber(() -> Subscriber.files(Files.exists(away) ? away : folder)),
        isUp -> {
          try {
            if (isUp && Files.exists(away)) {
              Files.delete(folder);
              Files.move(away, folder);
            } else if (!isUp && !Files.exists(away)) {
              Files.move(Files.createDirectories(folder), away);
              Files.createFile(folder);
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  /** The line for a model's file. */
  String key() {
    return "\nexports: [" + export + "]\n";
  }

  void down() {
    power.accept(false);
  }

  void up() {
    power.accept(true);
  }
}
