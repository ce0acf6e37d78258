package dev.grainline.run.internal.build;

import dev.grainline.ingest.Refreshed;
import dev.grainline.ledger.Update;
import dev.grainline.materialization.SourceNode;
import dev.grainline.model.SourceKeys;
import dev.grainline.project.internal.SeenColumns;
import dev.grainline.run.Bench;
import dev.grainline.run.RunListener;
import dev.grainline.run.internal.publish.TableVersions;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.time.IntervalSet;
import java.util.List;
import java.util.Locale;

/** Brings a source up to date, and tests it. */
final class SourceBuild {
  private SourceBuild() {}

  static void run(BuildContext build, SourceNode source) {
    build.hold(List.of(source));
    build.forgetFailures(source.ref());
    Bench bench = build.bench();
    Refreshed refreshed =
        build
            .warehouse()
            .sources()
            .refresh(
                source.declared(),
                bench.session(),
                changed -> bench.changing(source.ref(), changed, untested(source, changed)),
                added -> bench.adding(source.ref(), added, untested(source, added)));
    if (source.timing().isTimed() && !SourceKeys.isReplayable(source.declared())) {
      // Only its recent rows are checked, so a table that reads all of it is always rebuilt.
      bench.changing(source.ref(), IntervalSet.UNDATED);
    }
    if (!build.state(source).stale().isEmpty()) {
      bench.record(List.of(), TableVersions.entry(build.warehouse(), bench, source));
    }
    if (refreshed.files() > 0 || refreshed.rows() > 0) {
      String files = refreshed.files() == 0 ? "" : " from " + count(refreshed.files(), "file");
      build
          .recorder()
          .listener()
          .message(
              RunListener.Level.INFO,
              source.ref() + ": read " + count(refreshed.rows(), "row") + files);
    }
    refreshed.notes().forEach(note -> build.recorder().say(RunListener.Level.INFO, note));
    refreshed
        .warnings()
        .forEach(warning -> build.recorder().say(RunListener.Level.WARNING, warning));
    if (build.warehouse().sources().relation(source.declared(), bench.session()).isPresent()) {
      new SeenColumns(build.warehouse().project()).record(source.declared(), bench.columns(source));
      build.auditInPlace(source);
    } else {
      build.availability().holdAsAbsent(source.ref());
    }
  }

  private static Update untested(SourceNode source, IntervalSet times) {
    return new Update(source.ref(), state -> state.staleAt(times));
  }

  private static String count(long number, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}
