package dev.grainline.ingest.internal.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.ingest.internal.format.Headers;
import dev.grainline.ingest.internal.format.RecordReaders;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Passes objects, one a line or in one array, in which no key is repeated and each column has one
 * key. An engine passes a fraction through a double, so it must be one that comes back the same.
 */
final class JsonScreen extends Screen {
  private static final int DIGITS_IN_DOUBLE = 15;
  private static final int DIGITS_IN_LONG = 18;
  private static final int DEEPEST = 32;

  private enum Place {
    START,
    LINES,
    ARRAY,
    END
  }

  private final Headers headers;
  private final Function<String, SqlType> types;
  private final boolean isUtc;
  private final JsonShape root;
  private final List<Column> keys = new ArrayList<>();
  private final Set<String> names = new HashSet<>();
  private Place place = Place.START;
  private long objects;

  /** Screens a file whose columns, by their names, will have these types. */
  JsonScreen(Headers headers, Function<String, SqlType> types, boolean isUtc) {
    this.headers = headers;
    this.types = types;
    this.isUtc = isUtc;
    this.root = new JsonShape("", Simple.JSON, isUtc);
  }

  /** The keys in the order in which they first come, each with its column's type. */
  List<Column> keys() {
    return keys;
  }

  boolean isWhole() {
    return place == Place.LINES || place == Place.END;
  }

  boolean isArray() {
    return place == Place.END;
  }

  @Override
  String lineEnd() {
    return "\n";
  }

  @Override
  int step(int from) {
    int at = space(from);
    if (at > from || (bytes[at] == '\r' && bytes[at + 1] == '\n') || bytes[at] == '\n') {
      return at > from ? at : at + 1;
    }
    if (place == Place.START) {
      place = bytes[at] == '[' ? Place.ARRAY : Place.LINES;
      return place == Place.ARRAY ? at + 1 : at;
    }
    at = place == Place.END ? NO : object(at, root);
    if (at == NO) {
      return NO;
    }
    at = space(at);
    at += bytes[at] == '\r' ? 1 : 0;
    if (place == Place.ARRAY && bytes[at] == ']') {
      place = Place.END;
    } else if (bytes[at] != (place == Place.ARRAY ? ',' : '\n')) {
      return NO;
    }
    rows++;
    return at + 1;
  }

  private int space(int from) {
    return bytes[from] > ' ' ? from : spaces(from);
  }

  private int spaces(int from) {
    byte[] text = bytes;
    int at = from;
    while (text[at] == ' '
        || text[at] == '\t'
        || (place == Place.ARRAY && (text[at] == '\n' || text[at] == '\r'))) {
      at++;
    }
    return at;
  }

  private int object(int from, JsonShape shape) {
    byte[] text = bytes;
    if (text[from] != '{') {
      return NO;
    }
    long number = ++objects;
    int at = space(from + 1);
    if (text[at] == '}') {
      return at + 1;
    }
    JsonShape before = null;
    while (text[at++] == '"') {
      JsonShape field = before == null ? shape.first : before.next;
      if (field == null || !field.isKeyAt(text, at)) {
        field = field(at, shape);
        if (before == null) {
          shape.first = field;
        } else {
          before.next = field;
        }
      }
      if (field == null || field.seenIn == number) {
        return NO;
      }
      field.seenIn = number;
      at = space(at + field.key.length + 1);
      at = text[at] == ':' ? value(space(at + 1), field) : NO;
      if (at == NO) {
        return NO;
      }
      at = space(at);
      if (text[at] != ',') {
        return text[at] == '}' ? at + 1 : NO;
      }
      at = space(at + 1);
      before = field;
    }
    return NO;
  }

  private @Nullable JsonShape field(int at, JsonShape shape) {
    String key = key(at);
    JsonShape field = key == null ? null : shape.fields.get(key);
    if (key == null || field != null || shape != root) {
      return field;
    }
    String name = headers.column(key);
    if (name.isEmpty() || keys.size() == RecordReaders.MOST_KEYS || !names.add(name)) {
      return null;
    }
    field = new JsonShape(key, types.apply(name), isUtc);
    keys.add(new Column(key, field.type));
    shape.fields.put(key, field);
    return field;
  }

  /** The key that starts at a position, unless it has an escape or is not UTF-8. */
  private @Nullable String key(int at) {
    int end = endOfRun(at);
    String key = new String(bytes, at, end - at, UTF_8);
    return bytes[end] == '"' && key.indexOf('\uFFFD') < 0 ? key : null;
  }

  private int value(int at, JsonShape shape) {
    byte first = bytes[at];
    SqlType type = shape.type;
    if (first == 'n') {
      return word(at, "null");
    }
    if (type == Simple.VARCHAR || type == Simple.JSON) {
      return first == '"' && type == Simple.VARCHAR ? string(at + 1) : verbatim(at, 0);
    }
    if (type == Simple.BOOLEAN) {
      return word(at, first == 't' ? "true" : "false");
    }
    if (first == '"') {
      int end = shape.spelling.end(bytes, at + 1);
      return end != NO && bytes[end] == '"' ? end + 1 : NO;
    }
    if (first == '[') {
      return shape.element == null ? NO : array(at, shape.element, 0);
    }
    if (first == '{') {
      return shape.fields.isEmpty() ? NO : object(at, shape);
    }
    int digit = first == '-' ? at + 1 : at;
    int point = Spelling.digits(bytes, digit);
    boolean isSafe =
        type instanceof SqlType.Decimal decimal
            ? point - digit + decimal.scale() <= DIGITS_IN_DOUBLE
            : type == Simple.BIGINT || type == Simple.INT || type == Simple.DOUBLE;
    return isSafe && (bytes[digit] != '0' || point == digit + 1)
        ? shape.spelling.end(bytes, at)
        : NO;
  }

  /** An array of values of a shape, or with none, of verbatim ones. */
  private int array(int from, @Nullable JsonShape element, int depth) {
    int at = space(from + 1);
    if (bytes[at] == ']') {
      return at + 1;
    }
    while ((at = element == null ? verbatim(at, depth) : value(at, element)) != NO) {
      at = space(at);
      if (bytes[at] != ',') {
        return bytes[at] == ']' ? at + 1 : NO;
      }
      at = space(at + 1);
    }
    return NO;
  }

  /** A value that every writer of JSON spells alike, once it has been read. */
  private int verbatim(int at, int depth) {
    return switch (bytes[at]) {
      case '"' -> verbatimString(at + 1);
      case 't' -> word(at, "true");
      case 'f' -> word(at, "false");
      case 'n' -> word(at, "null");
      case '[' -> depth < DEEPEST ? array(at, null, depth + 1) : NO;
      case '{' -> depth < DEEPEST ? verbatimObject(at, depth + 1) : NO;
      default -> verbatimNumber(at);
    };
  }

  private int verbatimObject(int from, int depth) {
    Set<String> seen = new HashSet<>();
    int at = space(from + 1);
    if (bytes[at] == '}') {
      return at + 1;
    }
    while (bytes[at++] == '"') {
      String key = key(at);
      at = key != null && seen.add(key) ? verbatimString(at) : NO;
      at = at != NO && bytes[space(at)] == ':' ? verbatim(space(space(at) + 1), depth) : NO;
      if (at == NO) {
        return NO;
      }
      at = space(at);
      if (bytes[at] != ',') {
        return bytes[at] == '}' ? at + 1 : NO;
      }
      at = space(at + 1);
    }
    return NO;
  }

  private int verbatimNumber(int at) {
    int first = bytes[at] == '-' ? at + 1 : at;
    int point = Spelling.digits(bytes, first);
    boolean isSmall = bytes[first] == '0';
    if (point == first || (isSmall && point > first + 1)) {
      return NO;
    }
    if (bytes[point] != '.') {
      return point - first <= DIGITS_IN_LONG && !(isSmall && first > at) ? point : NO;
    }
    int end = Spelling.digits(bytes, point + 1);
    boolean isShortest = end == point + 2 || (end > point + 2 && bytes[end - 1] != '0');
    boolean isTiny = isSmall && word(point, ".0000") != NO;
    return isShortest && !isTiny && end - first - 1 <= DIGITS_IN_DOUBLE ? end : NO;
  }

  /** Writers differ in how they escape control characters and the separators of lines. */
  private int verbatimString(int from) {
    int end = string(from);
    for (int at = from; at < end; at++) {
      boolean differs =
          bytes[at] == '\\'
              ? word(at, "\\u000") != NO || word(at, "\\u001") != NO || word(at, "\\u202") != NO
              : bytes[at] == (byte) 0xE2 && (bytes[at + 2] | 1) == (byte) 0xA9;
      if (differs) {
        return NO;
      }
    }
    return end;
  }

  /** The engine refuses a wrong escape, and half of a character. */
  private int string(int from) {
    int at = endOfRun(from);
    while (bytes[at] == '\\' && bytes[at + 1] > ' ') {
      at = endOfRun(at + 2);
    }
    return bytes[at] == '"' ? at + 1 : NO;
  }

  private int endOfRun(int from) {
    byte[] text = bytes;
    int at = from;
    for (int c = text[at] & 0xFF; c > '"' ? c != '\\' : c >= ' ' && c != '"'; ) {
      c = text[++at] & 0xFF;
    }
    return at;
  }

  private int word(int at, String word) {
    for (int i = 0; i < word.length(); i++) {
      if (bytes[at + i] != word.charAt(i)) {
        return NO;
      }
    }
    return at + word.length();
  }
}
