package dev.grainline.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestProject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class ObjectStorageTest extends Conformance {
  private static final String KEPT =
      "materialization: incremental\nfrom: source.orders\ngrain: [id]";

  private static String orders(String address) {
    return "connection: lake\npath: "
        + address
        + "\ntime: dt\ncolumns: {id: {type: int, entity: user}, dt: date}\n";
  }

  @Test
  void everyFormatIsReadAndWhatIsNotDataIsPassedOver() throws IOException {
    try (Bucket bucket = new Bucket()) {
      TestProject p = bucket.connect(project());
      Path parquet = p.directory().resolve("made.parquet");
      p.execute("COPY (SELECT 4 AS id) TO '" + parquet + "'");
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream out = new GZIPOutputStream(packed)) {
        out.write("id\n1\n".getBytes(UTF_8));
      }
      String day = "orders/dt=2024-01-01/";
      bucket
          .put(day + "a.csv.gz", packed.toByteArray())
          .put(day + "b.jsonl", "{\"id\": 2}")
          .put(
              day + "c.xlsx", new Workbook().sheet("S", List.of(List.of("id"), List.of(3))).bytes())
          .put(day + "d.parquet", Files.readAllBytes(parquet))
          .put(day + "e.csv.part", "id\n5\n")
          .put("orders/_delta_log/0.json", "{\"id\": 6}")
          .put("orders_old/dt=2024-01-01/a.csv", "id\n7\n");
      p.source("orders", orders(bucket.address("orders"))).model("kept", KEPT).call("run");
      assertThat(p.table("kept", "id")).containsExactly(row(1), row(2), row(3), row(4));
      Secrets.areNotStored(p, Bucket.SECRET);
    }
  }

  @Test
  void markersRemovalsErasureAndEnvironmentsWorkAsForLocalFiles() {
    try (Bucket bucket = new Bucket()) {
      bucket
          .put("o/dt=2024-01-01/a.csv", "id\n1\n2\n")
          .put("o/dt=2024-01-01/_SUCCESS", "")
          .put("o/dt=2024-01-02/a.csv", "id\n3\n");
      String source = orders(bucket.address("o/*/*.csv")) + "ready: {marker: _SUCCESS}\n";
      TestProject p = bucket.connect(project()).source("orders", source).model("kept", KEPT);
      p.call("run");
      assertThat(p.table("kept", "id")).containsExactly(row(1), row(2));
      p.call("erase", "--entity", "user", "--key", "2");
      bucket.put("o/dt=2024-01-02/_SUCCESS", "").put("o/dt=2024-01-02/b.csv", "id\n2\n4\n");
      p.call("plan").says("2024-01-02");
      p.call("run");
      assertThat(p.table("kept", "id")).containsExactly(row(1), row(3), row(4));
      bucket.delete("o/dt=2024-01-02/a.csv");
      p.fails(1, "run").says("now gone", bucket.address("o/dt=2024-01-02/a.csv"));
      p.source("orders", source + "on_removed: delete").call("run");
      assertThat(p.table("kept", "id")).containsExactly(row(1), row(4));
      p.model("kept", KEPT + "\nwhere: id > 1")
          .call("run", "--env", "pr")
          .neverSays("source.orders: read");
      assertThat(p.lastRun("kept").rows()).isEqualTo(1);
    }
  }

  @Test
  void aListingThatFailsRemovesNothing() {
    try (Bucket bucket = new Bucket()) {
      bucket.put("o/dt=2024-01-01/a.csv", "id\n1\n");
      TestProject p =
          bucket
              .connect(project())
              .source("orders", orders(bucket.address("o")) + "on_removed: delete")
              .model("kept", KEPT);
      p.call("run");
      p.env("S3_SECRET", "wrong-secret")
          .fails(1, "run")
          .says("cannot be listed", "403")
          .neverSays("wrong-secret");
      p.env("S3_SECRET", Bucket.SECRET)
          .source("orders", orders("s3://no-such-bucket/o") + "on_removed: delete")
          .fails(1, "run")
          .says("cannot be listed", "404");
      assertThat(p.table("kept", "id")).containsExactly(row(1));
    }
  }

  @Test
  void aDraftNamesItsConnectionAndRuns() {
    try (Bucket bucket = new Bucket()) {
      TestProject p =
          bucket.put("orders/a.csv", "id\n1\n").put("orders/b.csv", "id\n2\n").connect(project());
      p.call("add", "source", bucket.address("orders/*.csv"), "--connection", "lake");
      p.model("kept", "materialization: table\nfrom: source.orders").call("run");
      assertThat(p.table("kept", "sum(id)")).containsExactly(row(3));
    }
  }
}
