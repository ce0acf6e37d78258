package dev.grainline.aggregate;

import dev.grainline.engine.Dialect;
import dev.grainline.sql.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * In which partitions an entity had a row that meets a condition, as a bit mask by age: bit 0 is
 * the last partition of the range. A mask wider than one word is an array of words, with the number
 * of bits set before each, so that counting up to any age takes constant time.
 */
final class Activity {
  /** The bits of a {@code bigint} that can be used without its sign. */
  static final int WORD = 63;

  private final Dialect dialect;
  private final String name;
  private final String flag;
  private final int words;
  private final UnaryOperator<String> ofAge;
  private final Set<Integer> offsets = new TreeSet<>();
  private Optional<String> lifted = Optional.empty();

  /**
   * Tracks the timeline rows in which {@code flag} holds.
   *
   * @param ages how many ages may be asked about
   * @param ofAge gives the value of an expression that depends on the age alone
   */
  Activity(Dialect dialect, String name, String flag, int ages, UnaryOperator<String> ofAge) {
    this.ofAge = ofAge;
    this.dialect = dialect;
    this.name = name;
    this.flag = flag;
    this.words = (ages - 1) / WORD + 1;
  }

  String name() {
    return name;
  }

  boolean isOneWord() {
    return words == 1;
  }

  /** An aggregate: the one-word mask of the rows in which a condition holds. */
  String wordOf(String condition, String age) {
    return dialect.mergeBits(
        "CASE WHEN " + condition + " THEN " + dialect.shiftLeft("1", age) + " END");
  }

  /** Takes the mask from a column of the timeline, which holds a {@link #wordOf} for each row. */
  void liftMask(String column) {
    lifted = Optional.of(column);
  }

  String flag() {
    return flag;
  }

  /** How many active partitions are newer than the one {@code offset} before the row's own. */
  String newer(int offset) {
    offsets.add(offset);
    return name + "_newer_" + offset;
  }

  /** How many are active from {@code from} up to, not including, {@code to} partitions ago. */
  String count(int from, int to) {
    return "(" + newer(to) + " - " + newer(from) + ")";
  }

  /** The mask of a window that ends at the row's own partition. */
  String bits(int window) {
    String all = bigint(Long.toString(window == WORD ? Long.MAX_VALUE : (1L << window) - 1));
    if (words == 1) {
      return dialect.bitAnd(dialect.shiftRight(name + "_mask", "__age"), all);
    }
    String place = "(__age % " + WORD + ")";
    String rest = ofAge.apply("(" + WORD + " - " + place + ")");
    String own = dialect.shiftRight(dialect.element(name + "_mask", word(0)), ofAge.apply(place));
    String next = "coalesce(" + dialect.element(name + "_mask", word(0) + " + 1") + ", 0)";
    String carried = dialect.shiftLeft(dialect.bitAnd(next, below(place)), rest);
    return dialect.bitAnd(dialect.bitOr(own, carried), all);
  }

  /** An entity's active ages below {@code end}, ascending, read from its mask. */
  String ages(int end) {
    List<String> parts = new ArrayList<>();
    for (int first = 0; first < end; first += WORD) {
      String mask =
          words == 1
              ? name + "_mask"
              : dialect.element(name + "_mask", Integer.toString(first / WORD + 1));
      String bit = dialect.shiftRight(mask, first == 0 ? "__each" : "__each - " + first);
      parts.add(
          dialect.filter(
              dialect.sequence(first, Math.min(first + WORD, end) - 1L),
              "__each",
              dialect.bitAnd(bit, "1") + " = 1"));
    }
    SqlType ages = new SqlType.ArrayOf(SqlType.Simple.BIGINT);
    return parts.size() == 1
        ? parts.get(0)
        : dialect.flatten(
            dialect.array(parts.stream().map(part -> dialect.asElement(part, ages)).toList()));
  }

  /** The aggregates that sum an entity's timeline up. */
  List<String> entityItems() {
    if (words == 1) {
      return List.of(mask(0) + " AS " + name + "_mask");
    }
    List<String> masks = IntStream.range(0, words).mapToObj(this::mask).toList();
    List<String> before =
        IntStream.range(0, words)
            .mapToObj(
                word -> "count(*) FILTER (WHERE " + flag + " AND __age < " + word * WORD + ")")
            .toList();
    return List.of(
        dialect.array(masks) + " AS " + name + "_mask",
        dialect.array(before) + " AS " + name + "_before");
  }

  /** The counts that {@link #newer} promised, for an entity beside a row of the calendar. */
  List<String> partitionItems() {
    List<String> items = new ArrayList<>();
    for (int offset : offsets) {
      String age = offset == 0 ? "__age" : "(__age + " + offset + ")";
      String count =
          words == 1
              ? dialect.bitCount(dialect.bitAnd(name + "_mask", below(age)))
              : dialect.element(name + "_before", word(offset))
                  + " + "
                  + dialect.bitCount(
                      dialect.bitAnd(
                          dialect.element(name + "_mask", word(offset)),
                          below("(" + age + " % " + WORD + ")")));
      items.add(count + " AS " + newer(offset));
    }
    return items;
  }

  private String mask(int word) {
    int first = word * WORD;
    String mask =
        words == 1
            ? lifted.map(dialect::mergeBits).orElse(wordOf(flag, "__age"))
            : wordOf(
                flag + " AND __age BETWEEN " + first + " AND " + (first + WORD - 1),
                "__age % " + WORD);
    return "coalesce(" + mask + ", 0)";
  }

  /** The position, in the array of words, of an age. The division is exact on every engine. */
  private String word(int offset) {
    String age = offset == 0 ? "__age" : "(__age + " + offset + ")";
    return ofAge.apply(
        dialect.cast("(" + age + " - " + age + " % " + WORD + ") / " + WORD, SqlType.Simple.INT)
            + " + 1");
  }

  /** A mask of the bits below a place, which is less than a word. */
  private String below(String place) {
    return ofAge.apply("(" + dialect.shiftLeft("1", place) + " - 1)");
  }

  private String bigint(String value) {
    return dialect.cast(value, SqlType.Simple.BIGINT);
  }
}
