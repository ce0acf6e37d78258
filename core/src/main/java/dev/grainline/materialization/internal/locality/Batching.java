package dev.grainline.materialization.internal.locality;

import dev.grainline.config.SqlSource;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Keys;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.template.Template;
import dev.grainline.template.internal.TaggedSql;
import dev.grainline.time.PartitionSize;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Whether one model's SQL may be evaluated for many partitions at once. */
public final class Batching {
  private final Definition definition;
  private final Model model;
  private final Template sql;
  private final Map<PartitionSize, Optional<String>> proofs = new ConcurrentHashMap<>();

  public Batching(Definition definition, Template sql) {
    this.definition = definition;
    this.model = definition.model();
    this.sql = sql;
  }

  /** If that provably gives the same rows, the column that tells which partition each is in. */
  public Optional<String> provenBy(Timing reader) {
    boolean seesOnlyItsPartition =
        model.get(ModelKeys.READS).isEmpty()
            && sql.holes().stream()
                .map(Template.Hole::kind)
                .allMatch(kind -> kind == Template.Kind.REF || kind == Template.Kind.SOURCE);
    return reader
        .calendar()
        .filter(unused -> seesOnlyItsPartition)
        .flatMap(
            calendar ->
                proofs.computeIfAbsent(
                    calendar.size(),
                    size -> Locality.placingColumn(cut(size), model.find(Keys.TIME))));
  }

  /** Whether the SQL may give a {@code ds} that is not the one that it read. */
  public boolean mayAlterDs(Timing reader) {
    return AlteredDs.in(cut(reader.size().orElseThrow()));
  }

  /** Warns of a {@code batch: true} that the SQL contradicts. With a lookback, it may well hold. */
  public void warnIfFalse(Timing reader) {
    Optional<String> time = model.find(Keys.TIME);
    Optional<SqlSource> source = model.find(ModelKeys.SQL);
    if (time.isEmpty() || source.isEmpty() || !model.get(ModelKeys.READS).isEmpty()) {
      return;
    }
    TaggedSql text =
        new TaggedSql(
            sql,
            path -> Optional.of(source.get().text().file()).filter(own -> own.path().equals(path)));
    // A view or a table may be read by partitions of any size.
    Crossing.in(cut(reader.size().orElse(PartitionSize.YEAR)), time.get())
        .ifPresent(
            crossing ->
                definition
                    .diagnostics()
                    .warning(
                        text.locate(crossing.range()),
                        "batch: true says that several partitions at once give the same rows, but "
                            + crossing.what(),
                        "remove batch, or keep the partitions apart by "
                            + time.get()
                            + " in the SQL; else the rows depend on which partitions are built together"));
  }

  private CutQuery cut(PartitionSize size) {
    return new CutQuery(sql, definition::node, size);
  }
}
