package dev.grainline.run.internal.export;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.internal.CellText;
import dev.grainline.run.internal.export.Outbox.Part;
import dev.grainline.spi.Sink;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns stored changes into the events of one body of work, in the shape that Debezium's consumers
 * know.
 */
final class BodyWriter {
  private final Sink.Channel channel;
  private final Part head;
  private final Map<String, Long> counts = new LinkedHashMap<>();
  private final String id;
  private boolean isBegun;
  private boolean isWanted = true;
  private long order;

  /** Takes any part of the body, since all have its id, its number and its run. */
  BodyWriter(Sink.Channel channel, Part head) {
    this.channel = channel;
    this.head = head;
    this.id = new JsonPrimitive(head.id()).toString();
  }

  /** Adds a model's changes, which are read in bounded memory. */
  void add(Session session, String model, TableName changes, Part part) throws IOException {
    ChangeSql sql = Delivery.sql(session, changes, part);
    Side before = new Side(sql.before(), sql.beforeKey(), 1);
    Side after = new Side(sql.after(), sql.afterKey(), 1 + sql.before().size());
    String source =
        "{\"model\":"
            + new JsonPrimitive(model)
            + ",\"run\":"
            + new JsonPrimitive(part.runId())
            + "}";
    long first = order;
    // Under a new key, an old row and a new one may have the same spelling, and the old must go
    // first.
    String sorted =
        sql.isSameShape() || sql.before().isEmpty()
            ? ""
            : " ORDER BY CASE WHEN op IN ('c', 'u') THEN 1 ELSE 0 END";
    try {
      session.streamLarge(
          "SELECT * FROM " + changes.sql() + sorted,
          columns -> {},
          row -> {
            String op = row.text(0);
            String old =
                op.equals("c")
                        || (op.equals("d") && part.isErasure())
                        || op.equals(ErasedChanges.KEY_ALONE)
                    ? "null"
                    : before.row(row);
            boolean isDeletion = op.equals("d") || op.equals(ErasedChanges.KEY_ALONE);
            String fresh = isDeletion ? "null" : after.row(row);
            if (isDeletion || !old.equals(fresh)) {
              event(
                  isDeletion ? "d" : op,
                  isDeletion ? before.key(row) : after.key(row),
                  old,
                  fresh,
                  source);
            }
          });
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
    counts.put(model, order - first);
  }

  /**
   * Ends the body. One with no events is not sent, unless it says that the whole table is empty.
   */
  void end(boolean isSnapshot) throws IOException {
    if ((order == 0 && !isSnapshot) || !begin()) {
      return;
    }
    JsonArray models = new JsonArray();
    counts.forEach(
        (model, count) -> {
          JsonObject each = new JsonObject();
          each.addProperty("data_collection", model);
          each.addProperty("event_count", count);
          models.add(each);
        });
    JsonObject end = new JsonObject();
    end.addProperty("status", "END");
    end.addProperty("id", head.id());
    end.addProperty("event_count", order);
    end.add("data_collections", models);
    end.addProperty("snapshot", isSnapshot);
    channel.commit(end.toString());
  }

  long events() {
    return order;
  }

  private void event(String op, String key, String before, String after, String source) {
    order++;
    try {
      if (begin()) {
        channel.event(
            key,
            "{\"op\":\""
                + op
                + "\",\"key\":"
                + key
                + ",\"before\":"
                + before
                + ",\"after\":"
                + after
                + ",\"source\":"
                + source
                + ",\"transaction\":{\"id\":"
                + id
                + ",\"total_order\":"
                + order
                + "}}");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean begin() throws IOException {
    if (!isBegun) {
      isBegun = true;
      isWanted = channel.begin(head.id(), head.number());
    }
    return isWanted;
  }

  /** The columns of a change that hold its row before, or after. */
  private static final class Side {
    private final SqlType.RowOf all;
    private final SqlType.RowOf key;
    private final List<Integer> keyPositions;
    private final int offset;

    Side(List<Column> columns, List<String> keyNames, int offset) {
      this.all = new SqlType.RowOf(columns);
      this.keyPositions = keyNames.stream().map(Column.names(columns)::indexOf).toList();
      this.key = new SqlType.RowOf(keyPositions.stream().map(columns::get).toList());
      this.offset = offset;
    }

    String row(Row change) {
      return CellText.json(
          new Row(change.values().subList(offset, offset + all.fields().size())), all);
    }

    String key(Row change) {
      List<@Nullable Object> values = new ArrayList<>();
      keyPositions.forEach(position -> values.add(change.get(offset + position)));
      return CellText.json(new Row(values), key);
    }
  }
}
