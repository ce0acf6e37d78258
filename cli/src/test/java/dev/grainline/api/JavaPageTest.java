package dev.grainline.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the program that docs/java.md opens with, and compiles the page's other Java. */
class JavaPageTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path folder;

  private static List<String> blocks() throws IOException {
    return Pattern.compile("(?s)```java\n(.*?)```")
        .matcher(Files.readString(Path.of("../docs/java.md")))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  /** The host's zone and language are not the launcher's, and its process must end by itself. */
  @Test
  void theProgramPrintsItsRowsAndNothingElse() throws Exception {
    try (TestProject p = new TestProject(TestEngine.DUCKDB)) {
      p.events("1,2024-01-01 10:00:00,5,ios", "2,2024-01-02 09:00:00,7,web");
      p.model("visits", "{materialization: incremental, from: source.events, grain: [user_id]}");
      Path said = folder.resolve("said");
      Process java =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Xmx512m",
                  "-XX:TieredStopAtLevel=1",
                  "-Duser.timezone=America/New_York",
                  "-Duser.language=tr",
                  "-cp",
                  CLASS_PATH,
                  Files.writeString(folder.resolve("Example.java"), blocks().get(0)).toString(),
                  p.directory().toString())
              .redirectErrorStream(true)
              .redirectOutput(said.toFile())
              .start();
      try {
        assertThat(java.waitFor(2, TimeUnit.MINUTES)).isTrue();
      } finally {
        java.destroyForcibly();
      }
      assertThat(Files.readAllLines(said)).containsExactly("visits: 2 rows");
      assertThat(java.exitValue()).isZero();
    }
  }

  @Test
  void theOtherExamplesCompile() throws IOException {
    String source =
        """
        import dev.grainline.api.*;
        import dev.grainline.run.*;
        import java.nio.file.*;
        import java.time.*;
        import java.util.*;
        class Page { void all() { %s } }
        """
            .formatted(blocks().stream().skip(1).collect(joining()));
    String file = Files.writeString(folder.resolve("Page.java"), source).toString();
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, errors, "-proc:none", "-cp", CLASS_PATH, file);
    assertThat(status).as(errors.toString(UTF_8)).isZero();
  }
}
