package dev.grainline.sources;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.TestProject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Looks for a secret in all that a project has written. */
final class Secrets {
  private Secrets() {}

  static void areNotStored(TestProject project, String secret) throws IOException {
    project.call("compile");
    project.call("docs", "--out", project.directory().resolve("site").toString());
    try (Stream<Path> paths = Files.walk(project.directory())) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1).contains(secret)).as("in %s", file).isFalse();
      }
    }
  }
}
