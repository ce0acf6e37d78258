package dev.grainline.ingest.internal.value;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.grainline.ingest.internal.format.JsonValues;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.SqlType.Simple;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the type that all of a column's cells fit without loss. */
public final class TypeGuess {
  private static final Pattern FLAG = Pattern.compile("(?i)true|false|yes|no");
  private static final Pattern CODE = Pattern.compile("(\\+|-?0\\d).*");
  private static final Pattern LIKE_EXPONENT = Pattern.compile("\\d+[eE]\\d+");
  private static final Pattern MONEY =
      Pattern.compile("[-(]?[A-Z]{0,2}\\p{Sc}\\h?-?\\d[\\d.,]*\\)?|-?\\d[\\d.,]*\\h?\\p{Sc}");
  private static final Pattern NO_VALUE =
      Pattern.compile(
          "(?i)#?n[/.]?a\\.?|nan|null|none|nil|missing|unknown|\\\\N|x|[-\u2013\u2014.:?*/]{1,3}");
  private static final Pattern MARKED = Pattern.compile("-?\\d[\\d.,]*");
  private static final Pattern DAY_AND_MONTH =
      Pattern.compile("\\d\\d?([-/.])\\d\\d?\\1\\d{4}( \\d\\d?:\\d\\d(:\\d\\d)?)?");
  private static final TimeReader ANY_TIME = new TimeReader(Optional.empty(), ZoneOffset.UTC);
  private static final int MOST_FIELDS = 100;
  private static final int MOST_STRAYS = 4;
  private static final int MOST_EXACT_PLACES = 6;
  private static final int LONG_DIGITS = 18;
  private static final int MOST_DIGITS = 38;

  private enum Kind {
    FLAG,
    NUMBER,
    DATE,
    TIMESTAMP,
    TIMESTAMPTZ,
    DAY_AND_MONTH,
    MARKED,
    MONEY,
    TEXT,
    ARRAY,
    OBJECT
  }

  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
  private final Map<String, TypeGuess> fields = new LinkedHashMap<>();
  private final Map<String, TimeReader> formats = new LinkedHashMap<>();
  private @Nullable TypeGuess element;
  private int digits;
  private int places;
  private boolean hasExponent;
  private boolean exceedsLong;
  private boolean exceedsDouble;
  private final Set<NumberMarks> marks = EnumSet.noneOf(NumberMarks.class);
  private String currency = "";

  /** The few words among values of other kinds, which may stand for no value. */
  private final Set<String> strays = new TreeSet<>();

  private long strayCells;
  private long otherCells;

  public void add(@Nullable Object cell, NumberReader numbers) {
    if (cell instanceof JsonArray array) {
      kinds.add(Kind.ARRAY);
      TypeGuess items = element == null ? new TypeGuess() : element;
      element = items;
      array.forEach(item -> items.add(item, numbers));
    } else if (cell instanceof JsonObject object) {
      kinds.add(Kind.OBJECT);
      if (fields.size() <= MOST_FIELDS) {
        object
            .asMap()
            .forEach(
                (key, value) ->
                    fields.computeIfAbsent(key, unused -> new TypeGuess()).add(value, numbers));
      }
    } else if (cell instanceof JsonPrimitive json && json.isString()) {
      if (!json.getAsString().isBlank()) {
        add(timeKind(json.getAsString()), json.getAsString());
      }
    } else if (cell != null && !(cell instanceof JsonNull) && !kinds.contains(Kind.TEXT)) {
      String text = CellConverter.strip(JsonValues.text(cell));
      if (!text.isEmpty()) {
        boolean isCode = cell instanceof String && LIKE_EXPONENT.matcher(text).matches();
        add(
            isCode ? Kind.TEXT : kind(text, cell instanceof String ? numbers : NumberReader.PLAIN),
            text);
        if (cell instanceof String) {
          NumberMarks.note(text, marks);
        }
      }
    }
  }

  private void add(Kind kind, String text) {
    if (kind == Kind.TEXT
        && (strays.size() < MOST_STRAYS || strays.contains(text))
        && text.chars().noneMatch(Character::isDigit)) {
      strays.add(text);
      strayCells++;
    } else {
      kinds.add(kind);
      otherCells++;
    }
  }

  private Kind kind(String text, NumberReader numbers) {
    if (FLAG.matcher(text).matches()) {
      return Kind.FLAG;
    }
    Kind time = timeKind(text);
    if (time != Kind.TEXT || CODE.matcher(text).matches()) {
      return time;
    }
    try {
      BigDecimal number = numbers.exact(numbers.bare(text));
      exceedsDouble = exceedsDouble || !survivesDouble(number);
      hasExponent |= text.indexOf('e') >= 0 || text.indexOf('E') >= 0;
      exceedsLong |= number.scale() == 0 && number.unscaledValue().bitLength() >= Long.SIZE;
      digits = Math.max(digits, number.precision() - number.scale());
      places = Math.max(places, number.scale());
      return Kind.NUMBER;
    } catch (BadValueException notPlain) {
      Matcher sign = NumberReader.CURRENCY.matcher(text);
      if (MONEY.matcher(text).matches() && sign.find()) {
        currency = sign.group();
        return Kind.MONEY;
      }
      return MARKED.matcher(text).matches() ? Kind.MARKED : Kind.TEXT;
    }
  }

  /** Whether the nearest double, written with as many digits, is the number again. */
  private static boolean survivesDouble(BigDecimal number) {
    double real = number.doubleValue();
    return Double.isFinite(real)
        && (number.precision() < 16
            || new BigDecimal(real).round(new MathContext(number.precision())).compareTo(number)
                == 0
            || BigDecimal.valueOf(real).compareTo(number) == 0);
  }

  private Kind timeKind(String text) {
    if (text.length() < "1/2/2024".length() || text.chars().allMatch(Character::isDigit)) {
      return Kind.TEXT;
    }
    Matcher match = DAY_AND_MONTH.matcher(text);
    if (match.matches()) {
      if (!kinds.contains(Kind.DAY_AND_MONTH)) {
        String clock =
            match.group(2) == null ? "" : match.group(3) == null ? " %H:%M" : " %H:%M:%S";
        Stream.of(
                String.join(match.group(1), "%d", "%m", "%Y"),
                String.join(match.group(1), "%m", "%d", "%Y"))
            .forEach(
                date ->
                    formats.put(
                        date + clock, new TimeReader(Optional.of(date + clock), ZoneOffset.UTC)));
      }
      formats.values().removeIf(times -> !reads(times, text));
      return Kind.DAY_AND_MONTH;
    }
    try {
      Temporal time = TimeSpellings.parse(text);
      if (time == null) {
        return Kind.TEXT;
      }
      ANY_TIME.fit(time, Simple.TIMESTAMPTZ);
      return time instanceof LocalDate
          ? Kind.DATE
          : time instanceof LocalDateTime ? Kind.TIMESTAMP : Kind.TIMESTAMPTZ;
    } catch (DateTimeException | BadValueException noTime) {
      return Kind.TEXT;
    }
  }

  private static boolean reads(TimeReader times, String text) {
    try {
      times.read(text, Simple.TIMESTAMP);
      return true;
    } catch (BadValueException misfit) {
      return false;
    }
  }

  public SqlType type() {
    boolean isNested = kinds.contains(Kind.ARRAY) || kinds.contains(Kind.OBJECT);
    return strays.isEmpty() ? typeButForStrays() : isNested ? Simple.JSON : Simple.VARCHAR;
  }

  private SqlType typeButForStrays() {
    if (kinds.contains(Kind.ARRAY) || kinds.contains(Kind.OBJECT)) {
      return nestedType();
    }
    if (isAll(Kind.FLAG)) {
      return Simple.BOOLEAN;
    }
    if (isAll(Kind.NUMBER)) {
      return numberType();
    }
    if (isAll(Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ)) {
      return kinds.contains(Kind.TIMESTAMPTZ)
          ? Simple.TIMESTAMPTZ
          : isAll(Kind.DATE) ? Simple.DATE : Simple.TIMESTAMP;
    }
    return format()
        .map(format -> format.contains("%H") ? Simple.TIMESTAMP : Simple.DATE)
        .orElse(Simple.VARCHAR);
  }

  private SqlType numberType() {
    if (digits + places > MOST_DIGITS && (digits > LONG_DIGITS || !hasExponent)) {
      return Simple.VARCHAR;
    }
    if ((hasExponent || places > MOST_EXACT_PLACES) && digits < 16 && !exceedsDouble) {
      return Simple.DOUBLE;
    }
    if (places == 0 && !exceedsLong && !hasExponent) {
      return Simple.BIGINT;
    }
    return digits + places > MOST_DIGITS
        ? Simple.VARCHAR
        : new SqlType.Decimal(digits + places < LONG_DIGITS ? LONG_DIGITS : MOST_DIGITS, places);
  }

  private SqlType nestedType() {
    if (isAll(Kind.ARRAY)) {
      return new SqlType.ArrayOf(requireNonNull(element).innerType());
    }
    boolean isRow =
        isAll(Kind.OBJECT)
            && !fields.isEmpty()
            && fields.size() <= MOST_FIELDS
            && fields.keySet().stream().allMatch(key -> key.matches("[A-Za-z_]\\w*"))
            && fields.keySet().stream().map(SourceKeys::plainName).distinct().count()
                == fields.size();
    return isRow
        ? new SqlType.RowOf(
            fields.entrySet().stream()
                .map(
                    field ->
                        new Column(
                            SourceKeys.plainName(field.getKey()), field.getValue().innerType()))
                .toList())
        : Simple.JSON;
  }

  private SqlType innerType() {
    return format().isPresent() ? Simple.VARCHAR : type();
  }

  /** The one pattern that reads all the cells, if they are not in ISO form. */
  public Optional<String> format() {
    return isAll(Kind.DAY_AND_MONTH) && formats.size() == 1
        ? formats.keySet().stream().findFirst()
        : Optional.empty();
  }

  /** What the user has to decide. */
  public Optional<String> doubt() {
    if (isAll(Kind.DAY_AND_MONTH) && formats.size() > 1) {
      return Optional.of(
          formats.keySet().stream()
              .map(
                  format ->
                      "{type: "
                          + (format.contains("%H") ? "timestamp" : "date")
                          + ", format: \""
                          + format
                          + "\"}")
              .collect(joining(" or ", "ambiguous dates: write ", "")));
    }
    if (isMarked()) {
      return Optional.of("if these are numbers, state csv: {decimal, thousands} and a type");
    }
    if (kinds.contains(Kind.MONEY) && isAll(Kind.MONEY, Kind.MARKED, Kind.NUMBER)) {
      return Optional.of(
          "to read these as numbers, state csv: {currency: '" + currency + "'} and a type");
    }
    SqlType otherwise = typeButForStrays();
    if (type() == Simple.VARCHAR
        && otherwise != Simple.VARCHAR
        && (strayCells < otherCells || strays.stream().allMatch(NO_VALUE.asMatchPredicate()))) {
      return Optional.of(
          "text, for %s: if that stands for no value, state csv: {null_values: %s} and %s"
              .formatted(
                  String.join(" and ", strays),
                  strays.stream().map(JsonPrimitive::new).toList(),
                  otherwise));
    }
    return kinds.isEmpty() && strays.isEmpty() ? Optional.of("no values") : Optional.empty();
  }

  /** What the cells' points and commas show, if the cells may be numbers. */
  public Set<NumberMarks> marks() {
    return isAll(Kind.MARKED, Kind.NUMBER) ? marks : Set.of();
  }

  private boolean isMarked() {
    return kinds.contains(Kind.MARKED) && isAll(Kind.MARKED, Kind.NUMBER);
  }

  private boolean isAll(Kind... allowed) {
    return !kinds.isEmpty() && List.of(allowed).containsAll(kinds);
  }
}
