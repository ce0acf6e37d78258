package dev.grainline.run.internal.export;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.engine.internal.CellText;
import dev.grainline.run.internal.export.Outbox.Body;
import dev.grainline.run.internal.export.Outbox.Part;
import dev.grainline.spi.Sink;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Turns stored changes into the events of one body of work, in the shape that Debezium's consumers
 * know.
 */
final class BodyWriter {
  private static final String NOTHING = "null";

  private final Sink.Channel channel;
  private final Body body;
  private final AbsentRows absent;
  private final String transaction;
  private final Map<String, Long> counts = new LinkedHashMap<>();
  private final Set<String> snapshots = new HashSet<>();
  private final StringBuilder text = new StringBuilder();
  private long order;

  /** Takes a channel in which the body has been begun. */
  BodyWriter(Sink.Channel channel, Body body, AbsentRows absent) {
    this.absent = absent;
    this.channel = channel;
    this.body = body;
    this.transaction =
        ",\"transaction\":{\"id\":" + new JsonPrimitive(body.id()) + ",\"total_order\":";
  }

  /** Adds a model's changes, which are read in bounded memory. */
  void add(Session session, ExportStore store, Part part) throws IOException {
    ChangeSql sql = store.sql(session, part);
    Side before = new Side(sql.before(), 1);
    Side after = new Side(sql.after(), 1 + sql.before().columns().size());
    if (part.isSnapshot()) {
      snapshots.add(after.model);
      counts.put(after.model, 0L);
    }
    // Under a new key, an old row and a new one may be spelt alike, and the old must go first.
    String stays = Op.leavesRow(Op.COLUMN);
    List<String> passes =
        sql.isUnpaired() && !part.isSnapshot() ? List.of("NOT " + stays, stays) : List.of("TRUE");
    try {
      for (String pass : passes) {
        session.streamLarge(
            "SELECT * FROM " + store.table(part.slot()).sql() + Sql.where(pass),
            columns -> {},
            change -> add(change, before, after));
      }
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  /**
   * Ends the body. One with no events is not sent, unless it says that a whole table is empty.
   *
   * @return how many events it has of each model
   */
  Map<String, Long> end() throws IOException {
    if (counts.isEmpty()) {
      return counts;
    }
    JsonArray models = new JsonArray();
    counts.forEach(
        (model, count) -> {
          JsonObject each = new JsonObject();
          each.addProperty("data_collection", model);
          each.addProperty("event_count", count);
          each.addProperty("snapshot", snapshots.contains(model));
          models.add(each);
        });
    JsonObject end = new JsonObject();
    end.addProperty("status", "END");
    end.addProperty("id", body.id());
    end.addProperty("event_count", order);
    end.add("data_collections", models);
    channel.commit(end.toString());
    return counts;
  }

  private void add(Row change, Side before, Side after) {
    Op op = Op.of(change.text(0));
    if (op == Op.UPDATED) {
      String old = before.row(change);
      String fresh = after.row(change);
      String key = after.key(change);
      // An engine may take two spellings for one key, where a subscriber would not.
      if (!key.equals(before.key(change))) {
        event(Op.DELETED, before, before.key(change), old, NOTHING);
        event(Op.CREATED, after, key, NOTHING, fresh);
      } else if (!old.equals(fresh)) {
        event(Op.UPDATED, after, key, old, fresh);
      }
      return;
    }
    if (op == Op.UNBORN) {
      absent.add(after.model, after.key(change));
    } else if (op == Op.DELETED) {
      event(Op.DELETED, before, before.key(change), before.row(change), NOTHING);
    } else if ((op == Op.ERASED || op == Op.REPLACED)
        && !absent.has(before.model, before.key(change))) {
      event(Op.DELETED, before, before.key(change), NOTHING, NOTHING);
    }
    if (op == Op.CREATED || op == Op.REPLACED) {
      event(Op.CREATED, after, after.key(change), NOTHING, after.row(change));
    }
  }

  private void event(Op op, Side of, String key, String before, String after) {
    order++;
    absent.remove(of.model, key);
    counts.merge(of.model, 1L, Long::sum);
    text.setLength(0);
    text.append("{\"op\":\"").append(op.code()).append("\",\"key\":").append(key);
    text.append(",\"before\":").append(before).append(",\"after\":").append(after);
    text.append(of.source).append(transaction).append(order).append("}}");
    try {
      channel.event(key, text.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The columns of a change that hold its row before, or after. */
  private final class Side {
    private final String model;
    private final String source;
    private final List<Field> all;
    private final List<Field> key;

    Side(RowShape shape, int offset) {
      this.model = shape.model();
      this.source =
          ",\"source\":{\"model\":%s,\"run\":%s}"
              .formatted(new JsonPrimitive(model), new JsonPrimitive(body.runId()));
      Function<Column, Field> field =
          column ->
              new Field(
                  new JsonPrimitive(column.name()) + ":",
                  column.type(),
                  offset + shape.columns().indexOf(column));
      this.all = shape.columns().stream().map(field).toList();
      this.key = shape.keyColumns().stream().map(field).toList();
    }

    String row(Row change) {
      return object(all, change);
    }

    String key(Row change) {
      return object(key, change);
    }

    private String object(List<Field> fields, Row change) {
      text.setLength(0);
      text.append('{');
      for (int i = 0; i < fields.size(); i++) {
        Field field = fields.get(i);
        if (i > 0) {
          text.append(',');
        }
        CellText.appendJson(text.append(field.label()), change.get(field.position()), field.type());
      }
      return text.append('}').toString();
    }
  }

  /** One member of a row's JSON, whose label is its quoted name and a colon. */
  private record Field(String label, SqlType type, int position) {}
}
