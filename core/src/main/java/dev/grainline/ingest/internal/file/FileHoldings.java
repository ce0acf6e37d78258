package dev.grainline.ingest.internal.file;

import dev.grainline.ingest.internal.Feed;
import dev.grainline.ingest.internal.manifest.ManifestEntry;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What a file source holds, by the manifest's entries.
 *
 * @param marked the folders that hold its marker
 */
record FileHoldings(
    List<ManifestEntry> files, Set<String> marked, Function<Interval, Map<Interval, Long>> counter)
    implements Feed.Holdings {
  @Override
  public Optional<LocalDateTime> newest() {
    return files.stream()
        .flatMap(file -> file.contents().latest().stream())
        .max(Comparator.naturalOrder());
  }

  @Override
  public Map<Interval, Long> counts(Interval range) {
    return counter.apply(range);
  }

  /**
   * A marked folder vouches for the day or hour that it is named after, or else for the time that
   * its rows span. A partition is ready when one vouches for it, they reach its end, and no file
   * outside them has rows in it.
   */
  @Override
  public IntervalSet marked(Calendar calendar) {
    Calendar fine =
        calendar.size() == PartitionSize.HOUR
            ? calendar
            : new Calendar(PartitionSize.DAY, calendar.zone());
    Map<String, Interval> spans = new HashMap<>();
    List<Interval> unmarked = new ArrayList<>();
    for (ManifestEntry file : files) {
      ManifestEntry.Contents rows = file.contents();
      if (rows.earliest().isPresent() && rows.latest().isPresent()) {
        Interval span =
            fine.cover(
                new Interval(
                    rows.earliest().get(), rows.latest().get().plusSeconds(1).withNano(0)));
        // The marker of a file that was kept went with it.
        Optional<String> folder =
            file.state() == ManifestEntry.State.KEPT
                ? Optional.of(folder(file.name()))
                : markedFolder(file.name());
        folder.ifPresentOrElse(
            name ->
                spans.merge(
                    name,
                    span,
                    (a, b) ->
                        new Interval(
                            Interval.earlier(a.start(), b.start()),
                            Interval.later(a.end(), b.end()))),
            () -> unmarked.add(span));
      }
    }
    List<Interval> vouched = new ArrayList<>();
    for (String folder :
        Stream.concat(marked.stream(), spans.keySet().stream()).distinct().toList()) {
      Optional<Interval> span = Optional.ofNullable(spans.get(folder));
      PathValues.period(folder)
          .filter(period -> span.isEmpty() || !period.intersect(span.get()).isEmpty())
          .or(() -> span)
          .ifPresent(vouched::add);
    }
    IntervalSet times = IntervalSet.of(vouched);
    return times.isEmpty()
        ? times
        : calendar.within(
            calendar
                .cover(times)
                .intersect(Interval.until(times.end()))
                .minus(IntervalSet.of(unmarked)));
  }

  private Optional<String> markedFolder(String path) {
    String folder = folder(path);
    while (!marked.contains(folder) && !folder.isEmpty()) {
      folder = folder(folder.substring(0, folder.length() - 1));
    }
    return Optional.of(folder).filter(marked::contains);
  }

  private static String folder(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }
}
