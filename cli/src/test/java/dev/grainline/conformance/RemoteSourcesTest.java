package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.sources.Bucket;
import dev.grainline.sources.Postgres;
import org.junit.jupiter.api.Test;

/** Rows from an object store and from another database reach each engine, and follow changes. */
class RemoteSourcesTest extends Conformance {
  private static final String KEPT =
      "materialization: incremental\nfrom: source.orders\ngrain: [id]";

  @Test
  void objectsAreImportedOnceAndFollowed() {
    try (Bucket bucket = new Bucket()) {
      bucket
          .put("orders/dt=2024-01-01/a 1+é.csv", "id\n1\n")
          .put("orders/dt=2024-01-02/b.csv", "id\n2\n");
      TestProject p =
          bucket
              .connect(project())
              .source(
                  "orders",
                  "connection: lake\npath: %s\ntime: dt\nstamp: true\ncolumns: {id: int, dt: date}"
                      .formatted(bucket.address("orders/**/*.csv")))
              .model("kept", KEPT);
      p.call("run").says("from 2 files");
      bucket.put("orders/dt=2024-01-02/b.csv", "id\n3\n");
      p.call("run").says("from 1 file");
      assertThat(p.lastRun("kept").partitions()).isEqualTo(1);
      assertThat(p.table("kept", "id, source_file"))
          .containsExactly(
              row(1, bucket.address("orders/dt=2024-01-01/a 1+é.csv")),
              row(3, bucket.address("orders/dt=2024-01-02/b.csv")));
    }
  }

  @Test
  void aTableIsCopiedAndFollowed() {
    Postgres app =
        new Postgres()
            .execute(
                """
                CREATE TABLE orders (id int, sold_at timestamptz, amount numeric(10,2), tags text[], more jsonb);
                INSERT INTO orders VALUES (1, '2024-01-01 10:00Z', 19.99, '{a}', '{"b": 1}'),
                  (2, '2024-01-02 10:00Z', 5, NULL, NULL), (3, '2024-01-02 11:00Z', 7, NULL, NULL),
                  (9, NULL, 0, NULL, NULL)""");
    TestProject p =
        app.connect(project())
            .source("orders", "connection: app\ntable: orders\ntime: sold_at")
            .model("kept", KEPT);
    p.call("run");
    app.execute(
        "DELETE FROM orders WHERE id = 2; INSERT INTO orders VALUES (4, '2024-01-03 09:00Z', 1)");
    p.call("plan").says("2024-01-02  stale", "2024-01-03  missing");
    p.call("run");
    assertThat(p.lastRun("kept").partitions()).isEqualTo(2);
    assertThat(p.table("kept", "id, amount")).containsExactly(row(1, 19.99), row(3, 7), row(4, 1));
    assertThat(
            p.rows(
                "select id from "
                    + p.schema()
                    + "_grainline.copy_source_orders where sold_at is null"))
        .containsExactly(row(9));
  }
}
