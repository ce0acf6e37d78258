package dev.grainline.ingest.internal.table;

import dev.grainline.engine.Session;
import dev.grainline.ingest.Digests;
import dev.grainline.ingest.Ingest;
import dev.grainline.ingest.Refreshed;
import dev.grainline.ingest.internal.Feed;
import dev.grainline.ingest.internal.manifest.Manifest;
import dev.grainline.ingest.internal.manifest.ManifestEntry;
import dev.grainline.model.Places;
import dev.grainline.model.Ref;
import dev.grainline.model.Source;
import dev.grainline.run.Outlook;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A table that is read where it is, and whose recent rows are checked for changes.
 *
 * @param newest the newest time that each source's last refresh saw, until a sensor has used it
 */
public record TableFeed(
    Ingest ingest,
    Manifest manifest,
    Map<Ref, LocalDateTime> newest,
    Source source,
    Session session)
    implements Feed {
  public static TableName digests(Places places, Source source) {
    return places.internal("digest", source.ref());
  }

  /** What a check found, and the manifest's entry afterwards. */
  private record Check(
      IntervalSet changed,
      Optional<Digests> digests,
      ManifestEntry entry,
      Optional<LocalDateTime> newest) {}

  @Override
  public Optional<String> relation() {
    return table().map(UserTable::relation);
  }

  @Override
  public Refreshed refresh(Consumer<IntervalSet> changing, Consumer<IntervalSet> adding) {
    Manifest.Page page = manifest.page(session, source);
    Check check =
        check(UserTable.require(ingest, source, session).unerased(source, manifest, session), page);
    if (check.digests().isPresent() && !check.changed().isEmpty()) {
      manifest.prepare(session);
      check.digests().get().store(() -> changing.accept(check.changed()));
    } else if (!check.changed().isEmpty()) {
      changing.accept(check.changed());
    } else {
      check.digests().ifPresent(Digests::renew);
    }
    if (!page.source().equals(Optional.of(check.entry()))) {
      manifest.settle(session, source, page, List.of(check.entry()));
    }
    newest.compute(source.ref(), (ref, older) -> check.newest().orElse(null));
    return Refreshed.NOTHING;
  }

  /**
   * The entry's {@code latest} is how far the table had come at the last check: the time of that
   * check, or of its newest row if the table ran behind. Its {@code earliest} is where digests
   * start.
   */
  private Check check(UserTable table, Manifest.Page page) {
    String declaration = table.declaration(ingest, source);
    Optional<ManifestEntry.Contents> last =
        page.source()
            .filter(entry -> entry.declaration().equals(declaration))
            .map(ManifestEntry::contents);
    if (table.hours().isEmpty()) {
      return new Check(
          last.isPresent() ? IntervalSet.UNDATED : IntervalSet.ALL,
          Optional.empty(),
          ManifestEntry.source(declaration, "table", ManifestEntry.Contents.NONE),
          Optional.empty());
    }
    TimeBuckets hours = table.hours().get();
    Optional<LocalDateTime> before = last.flatMap(ManifestEntry.Contents::latest);
    Optional<LocalDateTime> seen = hours.newest(session, table.relation());
    LateWindow late = new LateWindow(ingest, source);
    Optional<LocalDateTime> reached = late.reached(before, seen);
    Interval window = late.after(last.isPresent() ? before : reached);
    Digests digests =
        new Digests(
            session,
            digests(ingest.places(), source),
            table.relation(),
            table.columns(),
            hours,
            window);
    IntervalSet changed = IntervalSet.ALL;
    if (last.isPresent()) {
      // A longer `late` reaches times that have no digest, where anything may have happened.
      LocalDateTime known = last.get().earliest().orElse(Interval.BEGINNING);
      changed = digests.differences().union(window.intersect(Interval.until(known)));
    }
    ManifestEntry.Contents contents =
        new ManifestEntry.Contents(
            List.of(), 0, Optional.of(window.start()).filter(unused -> window.hasStart()), reached);
    return new Check(
        changed, Optional.of(digests), ManifestEntry.source(declaration, "table", contents), seen);
  }

  @Override
  public Outlook outlook() {
    Optional<UserTable> table = table();
    return new Outlook(
        table
            .map(found -> check(found, manifest.page(session, source)).changed())
            .orElse(IntervalSet.EMPTY),
        holdings(table));
  }

  @Override
  public Holdings holdings() {
    return holdings(table());
  }

  private Holdings holdings(Optional<UserTable> table) {
    Holdings asked =
        new QueriedHoldings(
            session, table.map(UserTable::relation), table.flatMap(UserTable::hours));
    return new Holdings() {
      @Override
      public Optional<LocalDateTime> newest() {
        return Optional.ofNullable(newest.remove(source.ref())).or(asked::newest);
      }

      @Override
      public Map<Interval, Long> counts(Interval range) {
        return asked.counts(range);
      }
    };
  }

  private Optional<UserTable> table() {
    return UserTable.find(ingest, source, session)
        .map(table -> table.unerased(source, manifest, session));
  }
}
