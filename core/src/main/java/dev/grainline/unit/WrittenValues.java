package dev.grainline.unit;

import dev.grainline.engine.Row;
import dev.grainline.engine.Session;
import dev.grainline.ingest.Constants;
import dev.grainline.internal.TimeText;
import dev.grainline.materialization.internal.input.StoredTypes;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.Value;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the cells of a unit test as values of their columns. What only the engine knows, such as a
 * {@code time} or an infinite date, the engine reads, so that it equals what a query gives.
 */
record WrittenValues(Session session, ZoneId zone) {
  /** These are written in hexadecimal, as they are printed. */
  private static final Set<String> BINARY = Set.of("blob", "varbinary");

  /**
   * The value as a {@link Row} holds it.
   *
   * @param misfit is told why it does not fit the column, if so
   */
  @Nullable Object read(Value value, Column column, Consumer<String> misfit) {
    return read(value, column.type(), column.stored(), misfit);
  }

  private @Nullable Object read(
      Value value, SqlType type, SqlType stored, Consumer<String> misfit) {
    if (value instanceof Value.Null) {
      return null;
    }
    if (value instanceof Value.Items list && type instanceof SqlType.ArrayOf array) {
      SqlType element = (stored instanceof SqlType.ArrayOf kept ? kept : array).element();
      List<@Nullable Object> items = new ArrayList<>();
      list.items().forEach(item -> items.add(read(item, array.element(), element, misfit)));
      return items;
    }
    if (value instanceof Value.Fields written
        && type instanceof SqlType.MapOf map
        && stored instanceof SqlType.MapOf kept) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      written
          .fields()
          .forEach(
              (key, held) ->
                  entries.put(
                      read(new Value.Chars(key), map.key(), kept.key(), misfit),
                      read(held, map.value(), kept.value(), misfit)));
      if (entries.containsKey(null) || entries.size() < written.fields().size()) {
        misfit.accept("has a key that is empty or repeated");
      }
      return entries;
    }
    if (value instanceof Value.Fields written
        && type instanceof SqlType.RowOf row
        && stored instanceof SqlType.RowOf kept
        && Column.names(row.fields()).containsAll(written.fields().keySet())) {
      List<@Nullable Object> fields = new ArrayList<>();
      for (Column field : row.fields()) {
        Value held = written.fields().getOrDefault(field.name(), new Value.Null());
        fields.add(read(held, field.type(), kept.fields().get(fields.size()).type(), misfit));
      }
      return new Row(fields);
    }
    return single(value, type, stored, misfit);
  }

  private @Nullable Object single(
      Value value, SqlType type, SqlType stored, Consumer<String> misfit) {
    if (BINARY.contains(type.toString())) {
      return value.raw();
    }
    boolean isWider = !session.dialect().widest(stored).equals(type);
    if (type == SqlType.Simple.BIGINT && isWider) {
      return value.raw().matches("-?\\d+")
          ? byEngine(value, stored, misfit)
          : Constants.read(value, StoredTypes.WIDE_SUM, zone, misfit);
    }
    if (type instanceof SqlType.Native
        || (type == SqlType.Simple.DOUBLE && !stored.equals(type))
        || (type == SqlType.Simple.TIMESTAMP && isWider && value.raw().matches(".*\\.\\d{7,9}"))
        || (type.isTemporal() && TimeText.isUnusual(value.raw()))) {
      return byEngine(value, stored, misfit);
    }
    return Constants.read(value, type, zone, misfit);
  }

  private @Nullable Object byEngine(Value value, SqlType stored, Consumer<String> misfit) {
    String cast = session.dialect().tryCast(Sql.text(value.raw()), SqlType.Simple.VARCHAR, stored);
    Object read = session.query("SELECT " + cast).get(0).get(0);
    if (read == null) {
      misfit.accept("is no " + stored);
    }
    return read;
  }
}
