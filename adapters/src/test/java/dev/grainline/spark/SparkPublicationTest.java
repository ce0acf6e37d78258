package dev.grainline.spark;

import static dev.grainline.jdbc.Warehouse.columns;
import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.engine.Write;
import dev.grainline.jdbc.PublicationSuite;
import dev.grainline.jdbc.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class SparkPublicationTest extends PublicationSuite {
  @Override
  protected Warehouse warehouse(Path directory) {
    return Warehouse.spark(directory);
  }

  @Test
  void whatAnotherWriterPutOnMainMeanwhileIsKept() {
    TableName table = warehouse.table("moved");
    List<Column> columns = columns("ds date, v int");
    session.create(table, columns, Layout.PLAIN);
    session.execute(
        "INSERT INTO " + table.sql() + " VALUES (DATE '2024-01-01', 1), (DATE '2024-01-02', 2)");
    try (Publication publication = session.begin();
        Session other = session()) {
      publication.stage(
          new Write(
              table,
              columns,
              Layout.PLAIN,
              new Write.Slice("ds", "ds = DATE '2024-01-02'", false),
              List.of("SELECT DATE '2024-01-02' AS ds, 20 AS v")));
      other.execute("INSERT INTO " + table.sql() + " VALUES (DATE '2024-01-03', 3)");
      other.storage().compact(table, Duration.ofDays(1));
      publication.publish();
      publication.commit();
    }
    assertThat(session.query("SELECT v FROM " + table.sql() + " ORDER BY ds"))
        .extracting(row -> row.number(0))
        .containsExactly(1L, 20L, 3L);
    assertThat(value("SELECT count(*) FROM " + table.sql() + ".refs")).isEqualTo(1L);
  }
}
