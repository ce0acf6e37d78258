package dev.grainline.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.cli.Main;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A run in a process whose files cannot grow loses nothing, and the next one continues. */
@Timeout(300)
@EnabledOnOs(value = OS.LINUX, disabledReason = "it needs prlimit")
class FullDiskTest extends Conformance {
  @Test
  void noRoomForANewWarehouseLeavesNoneBehind() throws Exception {
    TestProject p = project(TestEngine.DUCKDB).write("models/one.sql", "SELECT 1 AS n");
    assertThat(runFails(p, 5000)).contains("cannot open the warehouse");
    p.call("run");
    assertThat(p.table("one", "n")).containsExactly(row(1));
  }

  /** DuckDB writes a few rows to its log at the commit, and many straight to its file. */
  @Test
  void noRoomForAPublishKeepsTheOldRows() throws Exception {
    TestProject p = project(TestEngine.DUCKDB).events("1,2024-01-01 09:00:00,10,web");
    p.model("daily", "materialization: incremental\nfrom: source.events");
    p.model(
        "wide",
        """
      materialization: incremental
      sql: select md5(cast(i as varchar)) as h from {{ref.daily}} d, range(amount) r(i)
      """);
    p.call("run");
    long rows = 10;
    for (int more : List.of(100_000, 500_000)) {
      p.csv(
          "events/" + more + ".csv",
          "user_id,seen_at,amount,device",
          "2,2024-01-01 10:00:00," + more + ",ios");
      long size = Files.size(p.directory().resolve(".grainline/warehouse.duckdb"));
      assertThat(runFails(p, more == 100_000 ? 100_000 : size + 100_000))
          .contains("wide failed", "run again to continue");
      assertThat(p.table("wide", "count(*)")).containsExactly(row(rows));

      p.call("run");
      rows += more;
      assertThat(p.lastRun("daily").partitions()).isZero();
      assertThat(p.table("wide", "count(*)")).containsExactly(row(rows));
    }
  }

  private static String runFails(TestProject p, long mostBytes) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Cramped.class.getName(),
            Long.toString(mostBytes),
            "run");
    command.environment().put("LC_ALL", "C.UTF-8");
    Process run = command.directory(p.directory().toFile()).redirectErrorStream(true).start();
    String said = new String(run.getInputStream().readAllBytes(), UTF_8);
    assertThat(run.waitFor()).as(said).isEqualTo(1);
    assertThat(said).contains("File too large").doesNotContain("\tat ", "Exception", "a bug");
    return said;
  }

  /** Limits the size of its own files, once DuckDB's library is unpacked, and runs a command. */
  static final class Cramped {
    private Cramped() {}

    public static void main(String[] args) throws Exception {
      DriverManager.getConnection("jdbc:duckdb:").close();
      String pid = "--pid=" + ProcessHandle.current().pid();
      new ProcessBuilder("prlimit", pid, "--fsize=" + args[0]).inheritIO().start().waitFor();
      Main.main(Arrays.copyOfRange(args, 1, args.length));
    }
  }
}
