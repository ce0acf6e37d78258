package dev.grainline.dbt.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.model.Ref;
import dev.grainline.project.ProjectKeys;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The files of the project that is being made. */
final class NewProject {
  private record Declared(String folder, Draft keys, List<String> comments) {}

  private final Draft settings = new Draft();
  private final Map<Ref, Declared> nodes = new LinkedHashMap<>();
  private final Map<String, String> texts = new TreeMap<>();
  private final Map<String, Path> copies = new TreeMap<>();
  private Optional<String> start = Optional.empty();

  Draft settings() {
    return settings;
  }

  /** Begins a source or a model, in a folder under {@code sources} or {@code models}. */
  Draft declare(Ref ref, String folder) {
    String inside =
        Stream.of(folder.split("/", -1))
            .filter(part -> !part.isEmpty())
            .map(part -> part.replaceAll("^\\.|[\\\\:]", "_") + "/")
            .collect(joining());
    return nodes
        .computeIfAbsent(
            ref,
            unused ->
                new Declared(
                    (ref.isSource() ? "sources/" : "models/") + inside,
                    new Draft(),
                    new ArrayList<>()))
        .keys();
  }

  Optional<Draft> find(Ref ref) {
    return Optional.ofNullable(nodes.get(ref)).map(Declared::keys);
  }

  void remove(Ref ref) {
    nodes.remove(ref);
  }

  /** Puts a line at the top of its YAML. */
  void comment(Ref ref, String text) {
    requireNonNull(nodes.get(ref)).comments().add(text);
  }

  void sql(Ref model, String template) {
    texts.put(
        requireNonNull(nodes.get(model)).folder() + model.name() + ".sql",
        template.stripTrailing() + "\n");
  }

  void text(String path, String content) {
    texts.put(path, content);
  }

  void copy(String path, Path from) {
    copies.put(path, from);
  }

  /** Has the project start on a day, or earlier. */
  void startBy(String day) {
    start = Optional.of(start.filter(earlier -> earlier.compareTo(day) < 0).orElse(day));
  }

  Optional<String> start() {
    return start;
  }

  /** The text of all files so far. */
  String all() {
    return String.join("\n", files().values());
  }

  /** Writes the files, unless one of them is there. */
  void write(Path folder) {
    Map<String, String> files = files();
    List<String> taken =
        Stream.concat(files.keySet().stream(), copies.keySet().stream())
            .filter(path -> Files.exists(folder.resolve(path), LinkOption.NOFOLLOW_LINKS))
            .limit(5)
            .toList();
    if (!taken.isEmpty()) {
      throw GrainlineException.invalid(
          folder + " already has " + String.join(", ", taken) + ": name another folder with -p");
    }
    try {
      for (Map.Entry<String, Path> copy : copies.entrySet()) {
        try (InputStream bytes = Files.newInputStream(copy.getValue())) {
          Files.copy(bytes, prepared(folder, copy.getKey()));
        }
      }
      for (Map.Entry<String, String> file : files.entrySet()) {
        Files.write(prepared(folder, file.getKey()), file.getValue().getBytes(UTF_8));
      }
      Path ignored = folder.resolve(".gitignore");
      Files.writeString(
          ignored,
          (Files.exists(ignored) ? "\n" : "") + ".grainline/\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new GrainlineException(
          Outcome.FAILED,
          "cannot write the project in "
              + folder
              + ": "
              + e.getMessage()
              + "\n  check that it is a folder, is writable and has room",
          e);
    }
  }

  private static Path prepared(Path folder, String path) throws IOException {
    Path file = folder.resolve(path).normalize();
    if (!file.startsWith(folder)) {
      throw GrainlineException.invalid(
          "dbt's manifest has the path " + path + ", which leads out of the project");
    }
    Files.createDirectories(requireNonNull(file.getParent()));
    return file;
  }

  private Map<String, String> files() {
    Map<String, String> files = new LinkedHashMap<>(texts);
    nodes.forEach(
        (ref, node) -> {
          if (!node.keys().isEmpty()) {
            files.put(
                node.folder() + ref.name() + ".yml",
                node.comments().stream()
                        .flatMap(String::lines)
                        .map(line -> "# " + line + "\n")
                        .collect(joining())
                    + node.keys().yaml());
          }
        });
    if (!settings.isEmpty()) {
      files.put(ProjectKeys.FILE, settings.yaml());
    }
    return files;
  }
}
