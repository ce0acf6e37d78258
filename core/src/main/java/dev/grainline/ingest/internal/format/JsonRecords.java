package dev.grainline.ingest.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import dev.grainline.config.Settings;
import dev.grainline.ingest.internal.file.DataFile;
import dev.grainline.ingest.internal.manifest.Hashes;
import dev.grainline.ingest.internal.value.BadValueException;
import dev.grainline.ingest.internal.value.NumberReader;
import dev.grainline.model.CsvKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The objects of a JSON file: one a line, one after another, or in an array. */
final class JsonRecords implements Records {
  private static final Pattern LINE = Pattern.compile(" at line (\\d+) column (\\d+)");
  private static final int PEEKED = 4096;

  private final DataFile file;
  private final Settings csv;
  private final Headers headers;
  private final MessageDigest digest = Hashes.start();
  private final BufferedReader text;
  private final @Nullable JsonReader document;
  private final List<Column> columns = new ArrayList<>();
  private final Map<String, Integer> positions = new LinkedHashMap<>();
  private final Map<String, Integer> byName = new HashMap<>();
  private final Map<String, String> twins;
  private final Set<Integer> shared = new TreeSet<>();
  private final List<String> nullValues;
  private boolean isInArray;
  private long line;
  private Object last = "";

  /**
   * Opens a file.
   *
   * @param twins the columns of the keys that one object has beside another spelling of themselves,
   *     which {@link #scanColumns} finds and adds
   */
  JsonRecords(DataFile file, Settings csv, Headers headers, Map<String, String> twins)
      throws IOException {
    this.twins = twins;
    this.nullValues = csv.get(CsvKeys.NULL_VALUES);
    this.file = file;
    this.csv = csv;
    this.headers = headers;
    this.text = file.text(csv.get(CsvKeys.ENCODING), digest);
    // Line by line, a broken row can be set aside and the next one found.
    boolean isByLine = file.format() == DataFile.Format.JSON_LINES && !startsOverLines(text);
    this.document = isByLine ? null : new JsonReader(text);
  }

  private static boolean startsOverLines(BufferedReader text) throws IOException {
    char[] start = new char[PEEKED];
    text.mark(PEEKED + 1);
    int length = Math.max(0, text.read(start));
    text.reset();
    return Pattern.compile("\\s*(\\[|\\{\\h*\\R\\h*\")")
        .matcher(new String(start, 0, length))
        .lookingAt();
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public List<Column> scanColumns() {
    Cursor row = next();
    while (row != null) {
      row = next();
    }
    shared.forEach(at -> separate(columns.get(at).name(), at));
    return positions.keySet().stream()
        .map(key -> new Column(name(key), SqlType.Simple.VARCHAR))
        .distinct()
        .toList();
  }

  /**
   * Gives each spelling of a key a column, the one nearest to lower case first, so that the order
   * of a file's keys does not matter. A declared column could mean any, unless all are declared.
   */
  private void separate(String column, int position) {
    List<String> keys =
        positions.keySet().stream()
            .filter(key -> positions.getOrDefault(key, -1) == position)
            .sorted(Comparator.reverseOrder())
            .toList();
    Map<String, String> names = new HashMap<>();
    int copy = 1;
    for (String key : keys.subList(1, keys.size())) {
      String name;
      do {
        name = column + "_" + ++copy;
      } while (byName.containsKey(headers.column(name)));
      if (headers.isDeclared(column) && !headers.isDeclared(name)) {
        return;
      }
      names.put(key, headers.column(name));
    }
    twins.putAll(names);
  }

  private String name(String key) {
    String name = twins.getOrDefault(key, headers.column(key));
    return name.isEmpty() ? "column_" : name;
  }

  @Override
  public List<String> warnings() {
    return twins.entrySet().stream()
        .map(
            twin ->
                "%s: the key \"%s\" is read as %s, beside another spelling of it; to have that in every file, declare %3$s: {aliases: [%s]}"
                    .formatted(
                        file.name(),
                        twin.getKey(),
                        twin.getValue(),
                        new JsonPrimitive(twin.getKey())))
        .toList();
  }

  @Override
  public @Nullable Cursor next() {
    try {
      return document == null ? nextLine() : nextValue(document);
    } catch (MalformedJsonException | EOFException e) {
      Matcher place = LINE.matcher(String.valueOf(e.getMessage()));
      boolean isPlaced = place.find();
      throw file.failure(
          isPlaced ? Long.parseLong(place.group(1)) : line,
          e instanceof EOFException
              ? "the JSON ends too early"
              : "this is not valid JSON" + (isPlaced ? ", near column " + place.group(2) : ""),
          "correct it; JSON has no comments or trailing commas, and its quotes are double");
    } catch (IOException e) {
      throw file.unreadable(e, csv.get(CsvKeys.ENCODING));
    }
  }

  private @Nullable Cursor nextLine() throws IOException {
    for (String json = text.readLine(); json != null; json = text.readLine()) {
      line++;
      if (!json.isBlank()) {
        last = json;
        try {
          return row(JsonValues.parse(json), null);
        } catch (BadValueException flaw) {
          return new Cursor(line, List.of(), flaw);
        }
      }
    }
    return null;
  }

  private @Nullable Cursor nextValue(JsonReader json) throws IOException {
    if (line == 0 && isBlank()) {
      return null;
    }
    while (!isInArray || !json.hasNext()) {
      if (isInArray) {
        json.endArray();
      }
      // Only a lenient reader goes on to a second value; the values themselves are read strictly.
      json.setStrictness(Strictness.LENIENT);
      JsonToken token = json.peek();
      json.setStrictness(Strictness.STRICT);
      line = Math.max(line, 1);
      isInArray = token == JsonToken.BEGIN_ARRAY;
      if (token == JsonToken.END_DOCUMENT) {
        return null;
      }
      if (!isInArray) {
        break;
      }
      json.beginArray();
    }
    Matcher place = LINE.matcher(json.toString());
    line = place.find() ? Long.parseLong(place.group(1)) : line;
    List<String> repeated = new ArrayList<>();
    JsonElement value = JsonValues.read(json, repeated);
    last = value;
    return row(value, repeated.isEmpty() ? null : JsonValues.repeated(repeated.get(0)));
  }

  private boolean isBlank() throws IOException {
    text.mark(PEEKED + 1);
    int c = text.read();
    for (int read = 1; read < PEEKED && c >= 0 && Character.isWhitespace(c); read++) {
      c = text.read();
    }
    text.reset();
    return c < 0;
  }

  private Cursor row(JsonElement value, @Nullable BadValueException known) {
    if (!(value instanceof JsonObject object)) {
      return new Cursor(
          line,
          List.of(),
          new BadValueException(
              "is not a JSON object", "write each row as {\"column\": value, ...}"));
    }
    object.keySet().forEach(this::position);
    BadValueException flaw = known;
    @Nullable Object[] cells = new Object[columns.size()];
    BitSet given = new BitSet();
    for (Map.Entry<String, JsonElement> entry : object.entrySet()) {
      int at = position(entry.getKey());
      if (given.get(at)) {
        shared.add(at);
      }
      given.set(at);
      if (!entry.getValue().isJsonNull() && !standsForNull(entry.getValue())) {
        if (cells[at] != null && !cells[at].toString().equals(entry.getValue().toString())) {
          flaw = JsonValues.repeated(columns.get(at).name());
        }
        cells[at] = entry.getValue();
      }
    }
    return new Cursor(line, Arrays.asList(cells), flaw);
  }

  private boolean standsForNull(JsonElement value) {
    return !nullValues.isEmpty()
        && value.isJsonPrimitive()
        && nullValues.contains(value.getAsString());
  }

  private int position(String key) {
    Integer known = positions.get(key);
    if (known != null) {
      return known;
    }
    String name = name(key);
    int at = byName.computeIfAbsent(name, unused -> columns.size());
    if (at == columns.size()) {
      if (columns.size() == RecordReaders.MOST_KEYS) {
        throw file.failure(
            line,
            "the file has more than " + RecordReaders.MOST_KEYS + " different keys",
            "write one object a row, with keys that are data inside a map or json column");
      }
      columns.add(new Column(name, SqlType.Simple.VARCHAR));
    }
    positions.put(key, at);
    return at;
  }

  @Override
  public String raw() {
    return last.toString();
  }

  @Override
  public NumberReader numbers() {
    return NumberReader.of(csv, NumberReader.Doubt.INTEGERS);
  }

  @Override
  public String hash() {
    return Hashes.finish(digest);
  }

  @Override
  public void close() {
    try {
      text.close();
    } catch (IOException e) {
      throw file.unreadable(e, UTF_8);
    }
  }
}
