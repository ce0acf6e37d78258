package dev.grainline.project;

import static java.util.stream.Collectors.joining;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.Engine;
import dev.grainline.engine.Session;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.internal.AdoptedRules;
import dev.grainline.time.internal.Offsets;
import dev.grainline.time.internal.ZoneClock;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Asks an engine for a zone's rules. No engine lists them, so its offsets are sampled every three
 * days, and each change is narrowed down to its second. Java's changes are tried first, and where
 * they are all right one query is enough.
 */
final class EngineZoneRules {
  private static final int FAN = 64;
  private static final long WIDEST_STEP = FAN * FAN * FAN;
  private static final Column NUMBERS =
      new Column("numbers", new SqlType.ArrayOf(SqlType.Simple.BIGINT));

  /** By engine and zone: an engine inside this process cannot change its rules while that lives. */
  private static final Map<String, ZoneRules> EMBEDDED = new ConcurrentHashMap<>();

  /** The offsets at the two ends of a stretch of seconds. */
  private record Stretch(long start, long length, int before, int after) {}

  private final Session session;
  private final Dialect dialect;
  private final ZoneId zone;

  private EngineZoneRules(Session session, ZoneId zone) {
    this.session = session;
    this.dialect = session.dialect();
    this.zone = zone;
  }

  /** Has a project's zone follow the engine's rules. A plain offset costs nothing. */
  static Engine adopted(Engine engine, boolean isEmbedded, ZoneId zone) {
    if (ZoneClock.isFixed(zone) || engine.dialect().offsetAt("0", zone).isEmpty()) {
      return engine;
    }
    try {
      AdoptedRules.adopt(
          zone,
          isEmbedded
              ? EMBEDDED.computeIfAbsent(
                  engine.dialect().name() + " " + zone, unused -> read(engine, zone))
              : read(engine, zone));
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  private static ZoneRules read(Engine engine, ZoneId zone) {
    try (Session session = engine.session("time zone", statement -> {})) {
      return new EngineZoneRules(session, zone).offsets().rules(zone);
    }
  }

  private Offsets offsets() {
    long samples = (Offsets.LAST - Offsets.FIRST) / WIDEST_STEP + 1;
    List<Long> guesses = Offsets.ofJava(zone).from().keySet().stream().map(at -> at - 1).toList();
    List<Stretch> found =
        ask(
            Sql.unionAll(
                List.of(
                    stretches(List.of(Offsets.FIRST), WIDEST_STEP, samples),
                    stretches(guesses, 1, 1))));
    NavigableMap<Long, Integer> from = new TreeMap<>();
    for (long step = WIDEST_STEP / FAN; ; step /= FAN) {
      found.stream()
          .filter(each -> each.length() == 1)
          .forEach(each -> from.put(each.start() + 1, each.after()));
      List<Long> open =
          found.stream().filter(each -> !isExplained(each, from)).map(Stretch::start).toList();
      if (open.isEmpty()) {
        break;
      }
      found = ask(stretches(open, step, FAN));
    }
    if (!from.containsKey(Offsets.FIRST)) {
      throw GrainlineException.failed(
          "the engine did not tell its rules for the time zone " + zone + "\n  try again");
    }
    return new Offsets(new TreeMap<>(from.headMap(Offsets.LAST)));
  }

  private static boolean isExplained(Stretch stretch, NavigableMap<Long, Integer> from) {
    NavigableMap<Long, Integer> inside =
        from.subMap(stretch.start(), false, stretch.start() + stretch.length(), true);
    return !inside.isEmpty() && inside.lastEntry().getValue() == stretch.after();
  }

  /** The stretches over which the offset changes, and the one that tells the first offset. */
  private List<Stretch> ask(String stretches) {
    String measured =
        Sql.select(
            List.of(
                "since",
                "seconds",
                dialect.offsetAt("since", zone).orElseThrow() + " AS earlier",
                dialect.offsetAt("since + seconds", zone).orElseThrow() + " AS later"),
            Sql.subquery(stretches) + " AS stretches");
    List<Stretch> found = new ArrayList<>();
    session
        .query(
            "SELECT * FROM %s AS measured WHERE earlier <> later OR since < %s"
                .formatted(Sql.subquery(measured), Offsets.FIRST))
        .forEach(
            row ->
                found.add(
                    new Stretch(
                        row.number(0), row.number(1), (int) row.number(2), (int) row.number(3))));
    return found;
  }

  /** From each start, {@code count} stretches of one length, end to end. */
  private String stretches(List<Long> starts, long length, long count) {
    String listed = starts.stream().map(String::valueOf).collect(joining(", ", "ARRAY[", "]"));
    String step = dialect.cast(Long.toString(length), SqlType.Simple.BIGINT);
    return Sql.select(
        List.of("starts.__element + steps.__element * " + step + " AS since", step + " AS seconds"),
        each(listed)
            + " AS starts CROSS JOIN "
            + each(dialect.sequence(0, count - 1))
            + " AS steps");
  }

  private String each(String array) {
    String relation = "(SELECT " + array + " AS " + NUMBERS.sql() + ") AS listed";
    return Sql.subquery(dialect.explode(relation, List.of(), NUMBERS, false));
  }
}
