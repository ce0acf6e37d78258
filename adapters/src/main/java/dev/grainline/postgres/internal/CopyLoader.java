package dev.grainline.postgres.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.engine.Row;
import dev.grainline.jdbc.Link;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import org.postgresql.copy.CopyIn;

/** Appends rows with {@code COPY}, all or none. */
record CopyLoader(Transactions connection) {
  private static final int BUFFER = 1 << 16;

  /** Gives the number of rows. */
  long load(TableName table, List<Column> columns, Iterator<Row> rows) {
    String copy =
        "COPY %s (%s) FROM STDIN"
            .formatted(
                new TableName(LongNames.shorten(table.schema()), LongNames.shorten(table.name()))
                    .sql(),
                Sql.quoteAll(
                    columns.stream().map(column -> LongNames.shorten(column.name())).toList()));
    connection.announce(copy);
    Link link = connection.link();
    return link.call(
        copy,
        jdbc -> {
          CopyIn in = Server.own(jdbc).getCopyAPI().copyIn(copy);
          try {
            StringBuilder text = new StringBuilder();
            while (rows.hasNext()) {
              append(rows.next(), columns, text);
              if (text.length() >= BUFFER) {
                link.checkCancelled();
                send(text, in);
              }
            }
            send(text, in);
            return in.endCopy();
          } catch (RuntimeException e) {
            in.cancelCopy();
            throw e;
          }
        });
  }

  private static void send(StringBuilder text, CopyIn in) throws SQLException {
    byte[] bytes = text.toString().getBytes(UTF_8);
    in.writeToCopy(bytes, 0, bytes.length);
    text.setLength(0);
  }

  private static void append(Row row, List<Column> columns, StringBuilder line) {
    for (int i = 0; i < columns.size(); i++) {
      String text = Literals.write(row.get(i), columns.get(i).type());
      line.append(
          text == null
              ? "\\N"
              : text.replace("\\", "\\\\")
                  .replace("\n", "\\n")
                  .replace("\r", "\\r")
                  .replace("\t", "\\t"));
      line.append(i + 1 < columns.size() ? '\t' : '\n');
    }
  }
}
