package dev.grainline.ingest.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.engine.Row;
import dev.grainline.ingest.internal.value.BadValueException;
import dev.grainline.ingest.internal.value.Float32;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns what the engine read of a Parquet column into cells.
 *
 * @param isTyped whether the source declares its type; bytes are then text, and otherwise hex
 */
record ParquetCells(Column column, boolean isTyped) {
  static final SqlType BYTES = new SqlType.Native("blob");
  private static final SqlType FLOAT = new SqlType.Native("float");

  @Nullable Object cell(@Nullable Object read) {
    Object value = column.isPlain() && !isTyped ? read : restore(read, column.stored());
    boolean isNested = value instanceof List || value instanceof Map || value instanceof Row;
    return isNested ? JsonValues.of(value, column.type()) : value;
  }

  private @Nullable Object restore(@Nullable Object value, SqlType stored) {
    if (value instanceof Double real && stored.equals(FLOAT)) {
      return new Float32(real.floatValue());
    }
    if (value instanceof String hex && isTyped && stored.equals(BYTES)) {
      return text(hex);
    }
    if (value instanceof List<?> items && stored instanceof SqlType.ArrayOf array) {
      List<@Nullable Object> restored = new ArrayList<>();
      items.forEach(item -> restored.add(restore(item, array.element())));
      return restored;
    }
    if (value instanceof Map<?, ?> entries && stored instanceof SqlType.MapOf map) {
      Map<@Nullable Object, @Nullable Object> restored = new LinkedHashMap<>();
      entries.forEach(
          (key, item) -> restored.put(restore(key, map.key()), restore(item, map.value())));
      return restored;
    }
    if (value instanceof Row row && stored instanceof SqlType.RowOf shape) {
      List<@Nullable Object> fields = new ArrayList<>();
      shape.fields().forEach(field -> fields.add(restore(row.get(fields.size()), field.type())));
      return new Row(fields);
    }
    return value;
  }

  private String text(String hex) {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(HexFormat.of().parseHex(hex))).toString();
    } catch (CharacterCodingException notText) {
      throw new BadValueException(
          "has bytes in column \"" + column.name() + "\" that are not text in UTF-8",
          "leave out the column's type, and they are read as hex digits");
    }
  }
}
