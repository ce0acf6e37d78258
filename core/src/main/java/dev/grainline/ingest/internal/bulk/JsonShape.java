package dev.grainline.ingest.internal.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link JsonScreen} expects under a key, and remembers of it. */
final class JsonShape {
  final byte[] key;
  final SqlType type;
  final Spelling spelling;
  final @Nullable JsonShape element;
  final Map<String, JsonShape> fields = new HashMap<>();

  /** The key that came first in the last object of this shape. */
  @Nullable JsonShape first;

  /** The key that last came after this one. */
  @Nullable JsonShape next;

  /** The number of the last object that had this key. */
  long seenIn;

  JsonShape(String key, SqlType type, boolean isUtc) {
    this.key = key.getBytes(UTF_8);
    this.type = type;
    this.spelling = new Spelling(type, NumberReader.PLAIN, isUtc);
    this.element =
        type instanceof SqlType.ArrayOf array ? new JsonShape("", array.element(), isUtc) : null;
    if (type instanceof SqlType.RowOf row) {
      for (Column field : row.fields()) {
        fields.put(field.name(), new JsonShape(field.name(), field.type(), isUtc));
      }
    }
  }

  /** Whether the key, with its closing quote, starts at a position. */
  boolean isKeyAt(byte[] text, int at) {
    byte[] own = key;
    for (int i = 0; i < own.length; i++) {
      if (text[at + i] != own[i]) {
        return false;
      }
    }
    return text[at + own.length] == '"';
  }
}
