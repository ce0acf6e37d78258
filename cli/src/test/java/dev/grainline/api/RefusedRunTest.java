package dev.grainline.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.run.Warehouse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** {@code run_results.json} tells of the last run, also of one that never began. */
class RefusedRunTest {
  private static final String RESULTS = ".grainline/run_results.json";

  private final TestProject p =
      new TestProject(TestEngine.DUCKDB)
          .events("1,2024-01-01 10:00:00,5,ios")
          .model("visits", "{materialization: incremental, from: source.events, partition: hour}");

  @AfterEach
  void close() {
    p.close();
  }

  private JsonObject results() {
    return JsonParser.parseString(p.read(RESULTS)).getAsJsonObject();
  }

  private void isRecorded(int status, String problem, String command) {
    p.write(RESULTS, "{\"exit_status\": 0}");
    p.fails(status, command.split(" ", -1));
    assertThat(results().get("exit_status").getAsInt()).as(command).isEqualTo(status);
    assertThat(results().get("problems").toString()).contains(problem);
  }

  @Test
  void everyKindOfRefusalIsRecorded() {
    isRecorded(2, "--threds", "run --threds 2");
    isRecorded(2, "is not a day", "run --date yesterday");
    isRecorded(2, "needs both", "backfill --from 2024-01-01");
    isRecorded(2, "swap them", "backfill --from 2024-01-02 --to 2024-01-01");
    isRecorded(2, "nothing", "run -s nothing");
    isRecorded(2, "there is no target", "run -t prod");
    isRecorded(2, "cannot name an environment", "run --env a.b");
    isRecorded(2, "limits an environment", "run --from 2024-01-01");
    try (Warehouse held = Grainline.open(p.directory()).openToWrite(Duration.ZERO)) {
      isRecorded(4, "holds the lock", "run");
    }
    p.settings("start: 1980-01-01");
    isRecorded(2, "partitions to build", "run");
    p.model("broken", "materialization: tabel");
    isRecorded(2, "models/broken.yml:1", "run");
    p.write("grainline.yml", "name: [");
    isRecorded(2, "grainline.yml", "run");
  }

  @Test
  void onlyTheProjectThatWasMeantToRunIsTold() {
    p.write("other/grainline.yml", "name: other");
    p.fails(2, "run", "--date", "yesterday", "-p", "other");
    p.fails(2, "plan", "--date", "yesterday");
    assertThat(p.directory().resolve("other").resolve(RESULTS)).exists();
    assertThat(p.directory().resolve(RESULTS)).doesNotExist();
  }

  @Test
  void theFileOfARunThatIsGoingIsLeftAlone() {
    p.write(RESULTS, "earlier");
    List<Object> meanwhile = new CopyOnWriteArrayList<>();
    ProgressListener rival =
        new ProgressListener() {
          @Override
          public void started(String name, long partitions) {
            meanwhile.add(p.attempt("run").status());
            meanwhile.add(p.attempt("run", "-s", "nothing").status());
            meanwhile.add(p.read(RESULTS));
          }
        };
    assertThat(Grainline.open(p.directory()).withListener(rival).run().outcome())
        .isEqualTo(Outcome.DONE);
    assertThat(meanwhile).containsExactly(4, 2, "earlier");
    assertThat(results().get("exit_status").getAsInt()).isZero();
    isRecorded(2, "nothing", "run -s nothing");
  }
}
