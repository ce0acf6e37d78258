package dev.grainline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What shows only in a process of its own. */
@Timeout(300)
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no signals")
class ProcessTest extends Conformance {
  private static Process start(TestProject p, String option, String... args) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", option));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of(args));
    return new ProcessBuilder(command)
        .directory(p.directory().toFile())
        .redirectOutput(p.directory().resolve("out.txt").toFile())
        .redirectError(p.directory().resolve("err.txt").toFile())
        .start();
  }

  /**
   * Ctrl-C's signal is ignored by whatever a script starts in the background, as a build may be, so
   * this sends the other one that asks a process to stop. Java handles them alike.
   */
  @Test
  void aSignalCancelsTheStatementAndLosesNothing() throws Exception {
    TestProject p =
        project()
            .events("1,2024-01-01 10:00:00,5,ios", "1,2024-01-02 10:00:00,7,ios")
            .model("daily", "materialization: incremental\nfrom: source.events")
            .settings("vars: {n: 10}")
            .model(
                "slow",
                """
                materialization: incremental
                sql: SELECT sum(amount + i % 7) AS n FROM {{ref.daily}} d, range({{var.n}}) r(i)
                """);
    Process run = start(p, "-Xmx256m", "run", "--var", "n=100000000000000");
    try {
      while (!p.read("err.txt").contains("building slow")) {
        assertThat(run.waitFor(50, TimeUnit.MILLISECONDS)).as(p.read("err.txt")).isFalse();
      }
      p.fails(4, "run");
      run.destroy();
      assertThat(run.waitFor()).isEqualTo(128 + 15);
    } finally {
      run.destroyForcibly();
    }
    assertThat(p.read("err.txt")).contains("Interrupted").doesNotContain("\tat ");

    p.call("run");
    assertThat(p.lastRun("daily").partitions()).isZero();
    assertThat(p.table("slow", "ds, n")).containsExactly(row(jan(1), 74), row(jan(2), 94));
  }

  @Test
  void aCommandLoadsNoDriverThatItDoesNotNeed() throws Exception {
    TestProject p = project().write("models/één.sql", "SELECT 1 AS n");
    assertThat(start(p, "-Xlog:class+load:file=classes.txt", "ls").waitFor()).isZero();
    assertThat(p.read("out.txt")).isEqualTo("één\n");
    assertThat(loaded(p, " (org\\.duckdb|org\\.jdbi|io\\.trino|org\\.eclipse\\.jgit)")).isEmpty();

    assertThat(start(p, "-Xlog:class+load:file=classes.txt", "run").waitFor()).isZero();
    assertThat(loaded(p, " org\\.duckdb")).isNotEmpty();
    assertThat(loaded(p, " (io\\.trino|org\\.eclipse\\.jgit|org\\.apache\\.(kyuubi|kafka))"))
        .isEmpty();
  }

  private static List<String> loaded(TestProject p, String regex) {
    return p.read("classes.txt").lines().filter(Pattern.compile(regex).asPredicate()).toList();
  }
}
