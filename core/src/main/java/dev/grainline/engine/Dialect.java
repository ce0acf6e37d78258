package dev.grainline.engine;

import dev.grainline.engine.internal.Lack;
import dev.grainline.internal.Internal;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.PartitionSize;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * The SQL that engines spell differently. Arguments and results are SQL text; array positions count
 * from 1. Unless a method says otherwise, a NULL argument gives NULL.
 *
 * <p>The methods that give a {@code boolean} declare what the engine is like. Where a method takes
 * a {@code condition}, {@code TRUE} stands for none.
 */
public interface Dialect {
  /** The name of the engine's template branch, and of its target type. */
  String name();

  /** Whether two quoted names that differ in case are two names. */
  default boolean namesHaveCase() {
    return false;
  }

  /**
   * Whether a view is tied to the columns that it was made on. One that has lost them has no {@link
   * Session#columns} until it is made again.
   */
  default boolean bindsViewsEarly() {
    return false;
  }

  /**
   * Whether it works a row at a time and has no lambdas, so that window functions cost it less than
   * merging slices of arrays.
   */
  default boolean prefersWindows() {
    return false;
  }

  /** Whether an error's message says that a sum of integers has passed the greatest bigint. */
  default boolean isSumOverflow(String message) {
    return false;
  }

  /** Whether a subquery after FROM must have an alias. */
  default boolean needsAliases() {
    return false;
  }

  /** What a user's SQL has that this engine is sure to refuse, though others take it. */
  @Internal
  default List<Lack> lacks(String sql) {
    return List.of();
  }

  /** The type, for casts and column definitions. */
  String type(SqlType type);

  /** The type that is nearest to a {@link Column#stored} one among those of every engine. */
  default SqlType nearest(SqlType stored) {
    return stored;
  }

  /** The stored type that holds every value of this one, and of its {@link #nearest}. */
  default SqlType widest(SqlType stored) {
    return nearest(stored);
  }

  default String cast(String value, SqlType type) {
    return "CAST(" + value + " AS " + type(type) + ")";
  }

  /**
   * A value in the very type that a table would store it in, so that it mixes with stored values.
   * It matters where types have names, and two with the same fields are still two.
   */
  @Internal
  default String asStored(String value, SqlType stored) {
    return value;
  }

  /** A cast that gives NULL for a value that it cannot convert. */
  default String tryCast(String value, SqlType from, SqlType to) {
    return "TRY_CAST(" + value + " AS " + type(to) + ")";
  }

  /** A condition: the value is NULL. A row whose fields are NULL is not. */
  default String isNull(String value, SqlType type) {
    return value + " IS NULL";
  }

  /** The opposite of {@link #isNull}. */
  default String isPresent(String value, SqlType type) {
    return value + " IS NOT NULL";
  }

  /** The query, such that its columns are computed once a row, however often they are used. */
  default String once(String select) {
    return select;
  }

  /** A {@code bigint}: how many partitions lie between the starts of two. */
  default String partitionsBetween(PartitionSize size, String from, String to) {
    return "date_diff('" + size + "', " + from + ", " + to + ")";
  }

  /**
   * A cast that fails the statement, as {@link EngineException.Fault#DATA}, when a value would be
   * rounded, truncated or refused. The error is {@code complaint} followed by the value.
   */
  String castExactly(String value, SqlType from, SqlType to, String complaint);

  /**
   * A condition that is true where {@code holds} is, and elsewhere fails the statement, as {@link
   * EngineException.Fault#DATA}, with the text that the expression {@code message} gives.
   */
  String require(String holds, String message);

  /** The start of the hour, week, month or year of a date or a {@code timestamp}. */
  default String truncate(PartitionSize size, String clock) {
    return "date_trunc('" + size + "', " + clock + ")";
  }

  /** What follows SELECT to have these relations of its FROM sent whole to every worker. */
  default String broadcast(List<String> aliases) {
    return "";
  }

  /** How many copies of a user's query one statement may hold, joined by UNION ALL. */
  int mostBranches();

  /** A {@code timestamptz} literal. */
  String instant(Instant value);

  /** The {@code timestamp} that clocks in the zone show at a {@code timestamptz}. */
  String wallClock(String zoned, ZoneId zone);

  /**
   * A {@code bigint}: how many seconds the zone's clocks are ahead of UTC, by the engine's own
   * rules, at a number of seconds since 1970. With none, the engine is taken to have Java's rules.
   */
  default Optional<String> offsetAt(String epochSeconds, ZoneId zone) {
    return Optional.empty();
  }

  /**
   * A stored {@code timestamptz}, such that date functions read it in the zone; the value itself,
   * if the session's zone sees to that.
   */
  default String inZone(String zoned, ZoneId zone) {
    return zoned;
  }

  /** As {@link #inZone}, for a value that may be sent to the client, which must get its instant. */
  default String inZoneForClient(String zoned, ZoneId zone) {
    return inZone(zoned, zone);
  }

  /** A {@code bigint}: microseconds since 1970 of a date, a timestamp as written, or an instant. */
  String epochMicros(String time, SqlType type);

  /**
   * A value as text, the same on every engine: dates and times in ISO form, nested ones as JSON.
   */
  String text(String value, SqlType type);

  /** A condition: the whole of the text matches the regular expression. */
  String matches(String text, String pattern);

  /**
   * An aggregate that gives, as {@code varchar}, a digest of the rows' values in these columns. It
   * ignores the order of rows, counts duplicates, and tells NULL from any value.
   */
  String digest(List<Column> columns);

  /**
   * Expressions of type {@code varchar} for what a query can tell of a column and {@link #digest}
   * does not see, such as its collation.
   */
  @Internal
  default List<String> undigested(Column column) {
    return List.of();
  }

  /**
   * As {@link #digest}, but it also ignores the order of the keys in JSON values, and sees infinite
   * times and nanoseconds.
   */
  default String digestOfValues(List<Column> columns) {
    return digest(columns);
  }

  /**
   * A value that can be sorted, grouped and compared in place of one of any type, maps included.
   * Some engines refuse to order rows and arrays that have a NULL in them; here such NULLs equal
   * each other, and come last. JSON values are equal whatever the order of their keys.
   */
  String comparable(String value, SqlType type);

  /**
   * Whether GROUP BY may name a value of this type. If not, it must name the {@link #comparable}.
   */
  default boolean groupsBy(SqlType type) {
    return true;
  }

  /** An aggregate: the least value that is not NULL, as {@link #comparable} orders them. */
  default String min(String value, SqlType type) {
    String order = comparable(value, type);
    return order.equals(value) ? "min(" + value + ")" : "min_by(" + value + ", " + order + ")";
  }

  /** As {@link #min}, over the rows in which a condition holds. */
  default String min(String value, SqlType type, String condition) {
    return min(value, type) + Sql.filter(condition);
  }

  /** An aggregate: the greatest value that is not NULL, as {@link #comparable} orders them. */
  default String max(String value, SqlType type) {
    String order = comparable(value, type);
    return order.equals(value) ? "max(" + value + ")" : "max_by(" + value + ", " + order + ")";
  }

  /** As {@link #max}, over the rows in which a condition holds. */
  default String max(String value, SqlType type, String condition) {
    return max(value, type) + Sql.filter(condition);
  }

  /** An aggregate: one of the values that are not NULL, of the rows in which a condition holds. */
  default String anyValue(String value, SqlType type, String condition) {
    return "any_value(" + value + ")" + Sql.filter(condition);
  }

  /** An aggregate: whether the values that are not NULL are all equal; NULL for none. */
  default String areAlike(String value, SqlType type) {
    return "min(%1$s) = max(%1$s)".formatted(comparable(value, type));
  }

  /** An aggregate: the text in the row whose {@code rank}, a whole number from 0 up, is least. */
  default String minBy(String text, String rank) {
    return "min_by(" + text + ", " + rank + ")";
  }

  /**
   * An aggregate: the text in the row whose {@code rank}, a whole number from 0 up, is greatest.
   */
  default String maxBy(String text, String rank) {
    return "max_by(" + text + ", " + rank + ")";
  }

  /** An aggregate: an array of the {@code count} least texts that are not NULL, ascending. */
  default String smallest(String text, int count) {
    return "min(" + text + ", " + count + ")";
  }

  String bitAnd(String a, String b);

  String bitOr(String a, String b);

  /** An aggregate: the {@code bigint} with every bit set that is set in one of the values. */
  String mergeBits(String value);

  /** Shifts a {@code bigint} by 0 to 63 places; the caller makes sure that bit 63 stays clear. */
  String shiftLeft(String value, String places);

  /** Shifts a non-negative {@code bigint} by 0 to 63 places. */
  String shiftRight(String value, String places);

  /** How many bits of a {@code bigint} are set, as an {@code int} or wider. */
  String bitCount(String value);

  /** A row whose fields have the given names and types, and these values. */
  String row(List<Column> fields, List<String> values);

  /** A field of a row. */
  String field(String row, String name);

  /** A map of text to text; it may have no entries. */
  String textMap(List<String> keys, List<String> values);

  default String array(List<String> elements) {
    return "ARRAY[" + String.join(", ", elements) + "]";
  }

  /**
   * A value of this type as the element of an array. An engine with no arrays of arrays wraps an
   * inner one; {@link #collect} and {@link #flatten} see to that themselves.
   */
  default String asElement(String value, SqlType type) {
    return value;
  }

  /** The opposite of {@link #asElement}. */
  default String ofElement(String element, SqlType type) {
    return element;
  }

  /**
   * An aggregate: as an array, the values of the rows in which a condition holds, NULL ones too;
   * NULL for no rows. The values may be arrays.
   *
   * @param order the terms of an ORDER BY; empty for any order
   */
  default String collect(String value, SqlType type, String order, String condition) {
    return "array_agg("
        + value
        + (order.isEmpty() ? "" : " ORDER BY " + order)
        + ")"
        + Sql.filter(condition);
  }

  /** An aggregate: the {@link #sortedSet} of a group's values. */
  default String collectSet(String value, SqlType type) {
    return sortedSet("array_agg(DISTINCT " + value + ")");
  }

  /**
   * An aggregate: the values of a group, NULL ones too, as an array in ascending order of {@code
   * rank}; NULL for none. There are at most {@code most}, each with a rank of its own.
   */
  default String inOrder(String value, SqlType type, String rank, int most) {
    return "array_agg(" + value + " ORDER BY " + rank + ")";
  }

  /** As {@link #inOrder}, over the rows in which a condition holds. */
  default String inOrder(String value, SqlType type, String rank, int most, String condition) {
    return inOrder(value, type, rank, most) + Sql.filter(condition);
  }

  /** What stands after FROM for the rows of a {@link #sequence}, in a column of this name. */
  default String numbers(long first, long last, String column) {
    return "UNNEST(" + sequence(first, last) + ") AS steps (" + column + ")";
  }

  /** The whole numbers from {@code first} through {@code last}, which is not less. */
  String sequence(long first, long last);

  /** The element at a position from 1 up; NULL past the end. */
  String element(String array, String position);

  /** The position of a value, or NULL if the array lacks it. */
  String position(String array, String value);

  /** Up to {@code length} (0 or more) elements from {@code start} on; empty past the end. */
  String slice(String array, String start, String length);

  /** The elements from {@code first} through {@code last}, which is at least the one before it. */
  default String between(String array, String first, String last) {
    return slice(array, first, "(" + last + ") - (" + first + ") + 1");
  }

  /** As {@link #slice}, for a part that lies within the array and is much shorter. */
  default String excerpt(String array, String start, String length) {
    return slice(array, start, length);
  }

  String length(String array);

  /** Two arrays, neither NULL, one after the other. */
  String concat(String first, String second);

  String reverse(String array);

  /** The elements of an array of arrays, in order; a NULL inner array has none. */
  String flatten(String arrays);

  /**
   * The distinct elements that are not NULL, ascending. Here and in {@link #arrayMin} and {@link
   * #arrayMax}, elements that have a NULL inside may be refused.
   */
  String sortedSet(String array);

  /** As {@link #sortedSet(String)}, of elements of this type: a NULL inside one comes last. */
  default String sortedSet(String array, SqlType element) {
    return sortedSet(array);
  }

  /** Each element, named {@code variable}, replaced by {@code body}. */
  String transform(String array, String variable, String body);

  /** The elements, named {@code variable}, for which {@code condition} holds. */
  String filter(String array, String variable, String condition);

  /** The sum, of type {@code type}, of the elements that are not NULL; NULL or 0 for none. */
  String arraySum(String array, SqlType type);

  /** The least element that is not NULL; NULL for none. */
  String arrayMin(String array);

  /** As {@link #arrayMin(String)}, of elements of this type: a NULL inside one comes last. */
  default String arrayMin(String array, SqlType element) {
    return arrayMin(array);
  }

  /** The greatest element that is not NULL; NULL for none. */
  String arrayMax(String array);

  /** As {@link #arrayMax(String)}, of elements of this type: a NULL inside one comes last. */
  default String arrayMax(String array, SqlType element) {
    return arrayMax(array);
  }

  /**
   * A SELECT with one row for each element of an array or entry of a map.
   *
   * @param from a relation
   * @param kept its columns that carry over
   * @param column its column to take apart
   * @param keepEmpty whether a row with an empty or NULL collection gives one row of NULLs
   * @return a query with the columns {@code kept}; then {@code __element} (for a map, a row with
   *     the fields {@code key} and {@code value}); then {@code __position}, an {@code int}
   */
  String explode(String from, List<Column> kept, Column column, boolean keepEmpty);

  /**
   * An aggregate: a storable HyperLogLog sketch of the values that are not NULL; NULL for none.
   * Estimates have a standard error of 1.6%, and differ between engines.
   */
  String sketch(String value, SqlType type);

  /** An aggregate: the union of stored sketches, storable again; NULL sketches are ignored. */
  String mergeSketches(String sketch);

  /** SQL for the SHA-256 of text in UTF-8, in lower-case hexadecimal. */
  String sha256(String text);

  /** The {@code bigint} estimate of how many distinct values a stored sketch saw. */
  String estimate(String sketch);
}
