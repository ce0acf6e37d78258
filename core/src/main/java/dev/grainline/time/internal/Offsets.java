package dev.grainline.time.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A zone's rules from 1840, before any zone's first change, to 2100.
 *
 * @param from for {@link #FIRST} and each epoch second at which it changes, the offset in seconds
 */
public record Offsets(NavigableMap<Long, Integer> from) {
  public static final long FIRST = Instant.parse("1840-01-01T00:00:00Z").getEpochSecond();
  public static final long LAST = Instant.parse("2100-01-01T00:00:00Z").getEpochSecond();

  private static final long LAST_YEAR = Instant.parse("2099-01-01T00:00:00Z").getEpochSecond();

  /** The rules that this Java has. */
  public static Offsets ofJava(ZoneId zone) {
    return of(zone.getRules());
  }

  public static Offsets of(ZoneRules rules) {
    NavigableMap<Long, Integer> from = new TreeMap<>();
    Instant first = Instant.ofEpochSecond(FIRST);
    from.put(FIRST, rules.getOffset(first).getTotalSeconds());
    for (ZoneOffsetTransition change = rules.nextTransition(first);
        change != null && change.toEpochSecond() < LAST;
        change = rules.nextTransition(change.getInstant())) {
      from.put(change.toEpochSecond(), change.getOffsetAfter().getTotalSeconds());
    }
    return new Offsets(from);
  }

  /** Reads what {@link #text} wrote. */
  public static Offsets parse(String text) {
    NavigableMap<Long, Integer> from = new TreeMap<>();
    for (String entry : text.split(" ", -1)) {
      String[] parts = entry.split(":", -1);
      from.put(Long.parseLong(parts[0]), Integer.parseInt(parts[1]));
    }
    return new Offsets(from);
  }

  /** As the ledger stores them. */
  public String text() {
    return from.entrySet().stream()
        .map(entry -> entry.getKey() + ":" + entry.getValue())
        .collect(joining(" "));
  }

  /** As rules. After 2100 they go on as Java's if they end alike, and otherwise stand still. */
  public ZoneRules rules(ZoneId zone) {
    Offsets java = ofJava(zone);
    if (equals(java)) {
      return zone.getRules();
    }
    List<ZoneOffsetTransition> changes = new ArrayList<>();
    for (long second : from.tailMap(FIRST, false).keySet()) {
      ZoneOffset before = at(second - 1);
      changes.add(
          ZoneOffsetTransition.of(
              LocalDateTime.ofEpochSecond(second, 0, before), before, at(second)));
    }
    boolean endsAlike = from.tailMap(LAST_YEAR).equals(java.from.tailMap(LAST_YEAR));
    return ZoneRules.of(
        at(FIRST),
        at(FIRST),
        List.of(),
        changes,
        endsAlike ? zone.getRules().getTransitionRules() : List.of());
  }

  /** A stretch of instants, as times in UTC, for which two sets of rules give two offsets. */
  public record Shift(Interval utc, ZoneOffset one, ZoneOffset other) {
    /** What the clocks show meanwhile, by either set of rules. */
    public IntervalSet wall() {
      return IntervalSet.of(List.of(by(one), by(other)));
    }

    /** How far apart the two clocks are. */
    public long seconds() {
      return Math.abs(one.getTotalSeconds() - other.getTotalSeconds());
    }

    private Interval by(ZoneOffset offset) {
      int seconds = offset.getTotalSeconds();
      return new Interval(utc.start().plusSeconds(seconds), utc.end().plusSeconds(seconds));
    }
  }

  /** Where other rules differ from these, in order. */
  public List<Shift> shifts(Offsets other) {
    TreeSet<Long> seconds = new TreeSet<>(from.keySet());
    seconds.addAll(other.from.keySet());
    seconds.add(LAST);
    List<Shift> shifts = new ArrayList<>();
    for (long start : seconds.headSet(LAST)) {
      if (!at(start).equals(other.at(start))) {
        Interval utc = new Interval(utc(start), utc(requireNonNull(seconds.higher(start))));
        shifts.add(new Shift(utc, at(start), other.at(start)));
      }
    }
    return shifts;
  }

  public ZoneOffset at(long second) {
    Map.Entry<Long, Integer> entry = requireNonNull(from.floorEntry(Math.max(second, FIRST)));
    return ZoneOffset.ofTotalSeconds(entry.getValue());
  }

  private static LocalDateTime utc(long second) {
    return LocalDateTime.ofEpochSecond(second, 0, ZoneOffset.UTC);
  }
}
