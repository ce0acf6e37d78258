package dev.grainline.jdbc;

import dev.grainline.engine.Row;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.time.internal.ZoneClock;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Array;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns what drivers return into the values that a {@link Row} promises. */
record DriverValues(Driver driver, ZoneId zone) {
  private static final DateTimeFormatter CLOCK =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendLiteral(' ')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .toFormatter(Locale.ROOT);

  Row row(ResultSet results, List<Column> columns) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      SqlType type = columns.get(i).type();
      values.add(convert(driver.value(results, i + 1, type), type));
    }
    return new Row(values);
  }

  private @Nullable Object convert(@Nullable Object value, SqlType type) throws SQLException {
    if (value == null) {
      return null;
    }
    if (type instanceof SqlType.Simple simple) {
      return simple(driver.scalar(value, type), simple);
    }
    if (type instanceof SqlType.ArrayOf array) {
      List<@Nullable Object> elements = new ArrayList<>();
      for (Object element : elements(value)) {
        elements.add(convert(element, array.element()));
      }
      return elements;
    }
    if (type instanceof SqlType.MapOf map) {
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        entries.put(convert(entry.getKey(), map.key()), convert(entry.getValue(), map.value()));
      }
      return entries;
    }
    if (type instanceof SqlType.RowOf row) {
      List<@Nullable Object> fields = new ArrayList<>();
      for (Object field : driver.fields(value)) {
        fields.add(convert(field, row.fields().get(fields.size()).type()));
      }
      return new Row(fields);
    }
    if (type instanceof SqlType.Decimal) {
      return value instanceof BigDecimal ? value : new BigDecimal(value.toString());
    }
    return text(driver.scalar(value, type));
  }

  private Object simple(Object value, SqlType.Simple type) throws SQLException {
    return switch (type) {
      case BOOLEAN -> value;
      case INT, BIGINT ->
          value instanceof BigInteger huge && huge.bitLength() >= Long.SIZE
              ? new BigDecimal(huge)
              : Long.valueOf(((Number) value).longValue());
      case DOUBLE -> value instanceof Double ? value : Double.valueOf(value.toString());
      case VARCHAR, JSON -> text(value);
      case DATE -> {
        if (value instanceof java.sql.Date date) {
          yield date.toLocalDate();
        }
        yield value instanceof String text ? LocalDate.parse(text) : value;
      }
      case TIMESTAMP -> {
        if (value instanceof Timestamp timestamp) {
          yield timestamp.toLocalDateTime();
        }
        yield value instanceof String text ? LocalDateTime.parse(text.replace(' ', 'T')) : value;
      }
      case TIMESTAMPTZ -> ZoneClock.of(zone).at(instant(value));
    };
  }

  /** As text, it is a date, a time, and an offset or the name of a zone. */
  private Instant instant(Object zoned) {
    if (zoned instanceof String text) {
      int space = text.lastIndexOf(' ');
      ZoneId written = ZoneId.of(text.substring(space + 1));
      return ZoneClock.of(written.equals(zone) ? zone : written)
          .read(
              LocalDateTime.parse(
                  text.substring(0, space).replaceFirst("(\\.\\d{9})\\d+", "$1"), CLOCK))
          .toInstant();
    }
    return zoned instanceof Timestamp timestamp
        ? timestamp.toInstant()
        : Instant.from((TemporalAccessor) zoned);
  }

  private static List<?> elements(Object array) throws SQLException {
    return array instanceof Array held
        ? Arrays.asList((Object[]) held.getArray())
        : (List<?>) array;
  }

  private static String text(Object value) throws SQLException {
    if (value instanceof Blob blob) {
      return blob.length() == 0 ? "" : text(blob.getBytes(1, (int) blob.length()));
    }
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
  }
}
