package dev.grainline.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Git itself, from the PATH or {@code -Dgrainline.git}, at work in a folder. */
record GitProgram(Path folder) {
  private static final List<String> SETTINGS =
      List.of("user.name=test", "user.email=test@example.com", "protocol.file.allow=always");

  /** What it prints, or nothing if it fails. */
  Optional<String> attempt(String... args) {
    List<String> command = new ArrayList<>(List.of(System.getProperty("grainline.git", "git")));
    SETTINGS.forEach(setting -> command.addAll(List.of("-c", setting)));
    command.addAll(List.of(args));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    builder.environment().put("GIT_CONFIG_NOSYSTEM", "1");
    builder.environment().put("GIT_CONFIG_GLOBAL", folder.resolve("no-settings").toString());
    try {
      Process git = builder.start();
      String printed = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
      return git.waitFor() == 0 ? Optional.of(printed) : Optional.empty();
    } catch (IOException missing) {
      return abort("needs git");
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  String call(String... args) {
    Optional<String> printed = attempt(args);
    assertThat(printed).as("git %s", List.of(args)).isPresent();
    return printed.orElseThrow();
  }

  /** Skips the test if this git is too old for the option. */
  GitProgram init(String option) {
    if (attempt("init", "-b", "main", option).isEmpty()) {
      abort("needs a git that has " + option);
    }
    return this;
  }

  String commit() {
    call("add", ".");
    call("commit", "--allow-empty", "-m", "Change " + System.nanoTime());
    return call("rev-parse", "HEAD");
  }
}
