package dev.grainline.materialization;

import static java.util.Objects.requireNonNull;

import dev.grainline.additivity.Profile;
import dev.grainline.check.Check;
import dev.grainline.config.SqlSource;
import dev.grainline.internal.Internal;
import dev.grainline.materialization.internal.input.StoredTypes;
import dev.grainline.model.EntityKeys;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.template.Template;
import dev.grainline.time.Interval;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A model, ready to be built.
 *
 * @param profile how its numbers add up
 * @param templates its SQL, as written and as expanded
 */
public record ModelNode(
    Model declared,
    Materialization kind,
    Recipe recipe,
    Profile profile,
    Map<SqlSource, Template> templates,
    List<Edge> edges,
    List<Check> checks,
    List<Check> lateChecks)
    implements Node {

  @Override
  public Timing timing() {
    return recipe.timing();
  }

  @Override
  public String kindName() {
    return kind.name();
  }

  public Template template(SqlSource sql) {
    return requireNonNull(templates.get(sql));
  }

  /** What makes its rows unique within a partition, if it declares a grain. */
  public Optional<List<String>> key() {
    return declared
        .find(ModelKeys.GRAIN)
        .map(
            grain ->
                Stream.concat(grain.stream(), recipe.beyondGrain().stream()).distinct().toList());
  }

  public boolean isPartial() {
    return recipe.isAlwaysPartial() || declared.get(ModelKeys.PARTIAL);
  }

  public boolean isRetimed() {
    return edges.stream().anyMatch(edge -> edge.mode() == Edge.Mode.COMPARED);
  }

  /**
   * Whether its SQL reads {@code as_of}, which in an open partition may be an earlier one's state.
   */
  @Internal
  public boolean readsAsOf() {
    return templates.values().stream().anyMatch(sql -> sql.uses(Template.Kind.AS_OF));
  }

  /** Its input, if that is one that it observes. */
  public Optional<Input> observed() {
    return recipe.inputs().stream()
        .filter(input -> recipe.isEntityHistory() && !input.isTimed())
        .findFirst();
  }

  /** The partition that holds its start, or all time if it has no partitions. */
  public Interval firstPartition() {
    return calendar()
        .map(calendar -> calendar.partitionAt(timing().span().start()))
        .orElse(Interval.ALL);
  }

  /** Its finished rows for a range: see {@link Recipe#rows}. */
  public Rows rows(Context context, Interval range) {
    boolean isWide = context.catalog().hasWideSums(this, context);
    Rows rows = StoredTypes.rows(this, context.withWideSums(isWide), range);
    return context.catalog().unerased(rows, EntityKeys.declared(declared));
  }

  /** The same model with other tests, and with edges to what those read. */
  public ModelNode testedBy(List<Check> before, List<Check> after, List<Edge> read) {
    List<Edge> all = Stream.concat(edges.stream(), read.stream()).distinct().toList();
    return new ModelNode(declared, kind, recipe, profile, templates, all, before, after);
  }
}
