package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.config.TextFile;
import dev.grainline.config.YamlReader;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.engine.Access;
import dev.grainline.engine.Adapter;
import dev.grainline.engine.Engine;
import dev.grainline.engine.Session;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.Refreshed;
import dev.grainline.ingest.Sources;
import dev.grainline.model.Keys;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** One source of a test project, refreshed with no models, so that what it reports can be seen. */
final class LoneSource {
  /** Stands for the death of the process: nothing that the session is asked afterwards happens. */
  static final class Killed extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  final TestProject project;
  final List<String> statements = new ArrayList<>();
  ZoneId zone = ZoneOffset.UTC;
  Instant now = Instant.parse("2024-03-01T00:00:00Z");
  Refreshed refreshed;
  boolean countsAsEmbedded = TestEngine.current().has(Capability.EMBEDDED);
  private Source source;
  private int statementsLeft = Integer.MAX_VALUE;

  LoneSource(TestProject project, String yaml) {
    this.project = project;
    declare(yaml);
  }

  LoneSource declare(String yaml) {
    Key<List<Named<Settings>>> columns =
        Key.of(
                "columns",
                Shapes.mapOf(
                    Shapes.shortFor(Keys.TYPE, new Section("a column", SourceKeys.columnKeys()))),
                "")
            .orElse(List.of());
    Settings settings =
        read(yaml, Stream.concat(SourceKeys.all().stream(), Stream.of(columns)).toList());
    source = new Source(Ref.source("s"), "s.yml", settings, settings.get(columns));
    return this;
  }

  private static Settings read(String yaml, List<Key<?>> keys) {
    Diagnostics diagnostics = new Diagnostics();
    Optional<Settings> settings =
        YamlReader.read(new TextFile("s.yml", yaml), diagnostics)
            .flatMap(read -> new Section("it", keys).read(read, diagnostics));
    diagnostics.throwErrors();
    return settings.orElseThrow();
  }

  Source source() {
    return source;
  }

  /** Opens the target as a command does. */
  <T> T open(Access.Mode mode, BiFunction<Sources, Session, T> work) {
    Adapter embedded = TestEngine.DUCKDB.adapter();
    Adapter adapter = TestEngine.current().adapter();
    String target = TestEngine.current().target(project.schema());
    Places places = new Places(project.schema());
    Ingest ingest =
        new Ingest(
            project.directory(),
            places,
            zone,
            LocalDate.of(2024, 1, 1).atStartOfDay(),
            Clock.fixed(now, ZoneOffset.UTC),
            embedded,
            countsAsEmbedded);
    Access access =
        new Access(mode, project.directory(), zone, places, "r" + System.nanoTime(), Duration.ZERO);
    statements.clear();
    try (Engine engine = adapter.open(read(target, adapter.keys()), access);
        Session session = engine.session("source", this::observe)) {
      try {
        return work.apply(new Sources(ingest), session);
      } finally {
        statementsLeft = Integer.MAX_VALUE;
      }
    }
  }

  private void observe(String statement) {
    if (statementsLeft-- <= 0 && !statement.startsWith("ROLLBACK")) {
      throw new Killed();
    }
    statements.add(statement);
  }

  /** Refreshes, and gives the times reported. */
  IntervalSet refresh() {
    List<IntervalSet> reported = new ArrayList<>();
    refresh(reported::add);
    assertThat(reported).hasSizeLessThan(2).noneMatch(IntervalSet::isEmpty);
    return reported.stream().findFirst().orElse(IntervalSet.EMPTY);
  }

  private void refresh(Consumer<IntervalSet> changing) {
    refreshed =
        open(Access.Mode.WRITE, (sources, session) -> sources.refresh(source, session, changing));
  }

  /** Refreshes until that many statements have followed its report; false if it finished before. */
  boolean killAfter(int count, List<IntervalSet> reported) {
    try {
      refresh(
          times -> {
            reported.add(times);
            statementsLeft = count;
          });
      return false;
    } catch (Killed killed) {
      return true;
    }
  }

  /** Asserts that a plan and then a refresh both report these days and hours. */
  LoneSource changes(String... times) {
    return changes(times(times));
  }

  LoneSource changes(IntervalSet times) {
    assertThat(
            this.<IntervalSet>open(
                Access.Mode.READ, (sources, session) -> sources.pending(source, session)))
        .isEqualTo(times);
    assertThat(refresh()).isEqualTo(times);
    return this;
  }

  static IntervalSet times(String... times) {
    return IntervalSet.of(
        Stream.of(times).map(time -> Interval.parse(time).orElseThrow()).toList());
  }

  List<List<Object>> rows(String items) {
    return open(
        Access.Mode.READ,
        (sources, session) ->
            select(session, items, sources.relation(source, session).orElseThrow()));
  }

  static List<List<Object>> select(Session session, String items, String relation) {
    return Rows.sorted(
        session.query("SELECT " + items + " FROM " + relation + " AS t").stream()
            .map(row -> Rows.row(row.values().toArray()))
            .toList());
  }

  /** The windows that are ready after a refresh, which a preview must have foreseen. */
  IntervalSet ready(PartitionSize size) {
    Function<Interval, String> none = window -> "";
    IntervalSet foreseen =
        open(
            Access.Mode.READ,
            (sources, session) -> sources.preview(source, session).ready(size, none));
    refresh();
    assertThat(
            this.<IntervalSet>open(
                Access.Mode.READ, (sources, session) -> sources.ready(source, size, session, none)))
        .isEqualTo(foreseen);
    return foreseen;
  }
}
