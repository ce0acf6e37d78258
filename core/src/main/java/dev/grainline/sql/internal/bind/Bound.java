package dev.grainline.sql.internal.bind;

import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.parse.Obstacle;
import dev.grainline.sql.internal.parse.Parsed;
import dev.grainline.sql.internal.parse.Range;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a query or a lone expression.
 *
 * <p>One that is not understood has no problems, no tree and no known output, and uses every column
 * of each of its inputs. Its reads, effects, references and scopes are as much as could be found.
 */
public final class Bound {
  /** Parses the text again: a project holds thousands of these, and few need their tokens. */
  private final Supplier<Parsed<?>> parser;

  private final Binding binding;
  private final Optional<Tree> tree;
  private @Nullable Fingerprints fingerprints;

  /** A bound query's root, the nodes that it reaches, and where their columns come from. */
  record Tree(Rel root, List<Rel> nodes, Provenance provenance, List<Output> output) {}

  Bound(Supplier<Parsed<?>> parser, Binding binding, Optional<Tree> tree) {
    this.parser = parser;
    this.binding = binding;
    this.tree = tree;
  }

  public boolean isUnderstood() {
    return tree.isPresent();
  }

  /** Why it is not understood. */
  public Optional<Obstacle> obstacle() {
    return Optional.ofNullable(binding.obstacle());
  }

  public Parsed<?> parsed() {
    return parser.get();
  }

  /** What the engine is sure to refuse, in the order of the text; a hundred at most. */
  public List<Problem> problems() {
    if (tree.isEmpty() || binding.problems.isEmpty()) {
      return List.of();
    }
    // An engine may never look at a CTE that nothing reads.
    Set<Rel> reached = new HashSet<>(nodes());
    List<Range> unread =
        binding.definitions.stream()
            .filter(cte -> !reached.contains(cte.rel()))
            .map(Binding.Definition::range)
            .toList();
    return binding.problems.stream()
        .filter(problem -> unread.stream().noneMatch(cte -> cte.touches(problem.range().from())))
        .distinct()
        .sorted(Comparator.comparingInt(problem -> problem.range().from()))
        .toList();
  }

  /** The columns that are known, which are all of them, in order, if {@link #isComplete}. */
  public List<Output> output() {
    return tree.isEmpty()
        ? List.of()
        : tree.get().output().stream().filter(column -> !column.slot().isRest()).toList();
  }

  /** What stands for the other columns, such as those of {@code *} over an open relation. */
  public List<Output> rest() {
    return tree.isEmpty()
        ? List.of()
        : tree.get().output().stream().filter(column -> column.slot().isRest()).toList();
  }

  public boolean isComplete() {
    return tree.isPresent() && tree.get().root().isComplete();
  }

  /** The result, as an input of other queries. It is open unless every column's name is known. */
  public Relation asRelation(String name) {
    List<Relation.Attribute> columns = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    boolean isOpen = !isComplete();
    for (Output column : output()) {
      if (column.name().isPresent() && seen.add(Entries.key(column.name().get()))) {
        columns.add(new Relation.Attribute(column.name().get(), column.type().orElse(null)));
      } else {
        isOpen = true;
      }
    }
    return new Relation(name, List.copyOf(columns), isOpen);
  }

  /**
   * The input columns that decide which rows there are, here or in any subquery. UNION ALL uses no
   * column; DISTINCT and the other set operations use all of theirs.
   */
  public Set<InputColumn> uses() {
    if (tree.isEmpty()) {
      Set<InputColumn> all = new LinkedHashSet<>();
      wholeInputs().forEach(input -> all.add(InputColumn.any(input)));
      return all;
    }
    BitSet used = new BitSet();
    for (Rel node : nodes()) {
      for (Scalar decider : node.deciders()) {
        tree.get().provenance().collect(decider, used);
      }
    }
    return tree.get().provenance().named(used);
  }

  /**
   * The inputs in which a new, lost or moved column can change the result, though none names it.
   */
  public Set<String> wholeInputs() {
    if (tree.isPresent()) {
      return Collections.unmodifiableSet(binding.wholeInputs);
    }
    Set<String> all = new LinkedHashSet<>(binding.wholeInputs);
    for (Read read : reads()) {
      if (read.kind() == Read.Kind.TAG || read.kind() == Read.Kind.TABLE) {
        all.add(binding.catalog.relation(read.name(), read.kind() == Read.Kind.TAG).name());
      }
    }
    return all;
  }

  /** Each place where it reads a relation or calls a table function. */
  public List<Read> reads() {
    return tree.isPresent()
        ? Collections.unmodifiableList(binding.reads)
        : Reads.salvaged(parsed(), binding);
  }

  public List<Effect> effects() {
    return tree.isPresent()
        ? binding.effects.stream().distinct().toList()
        : Reads.salvagedEffects(parsed(), binding);
  }

  /** The root of the relational tree. For a lone expression, it has one column. */
  public Optional<Rel> root() {
    return tree.map(Tree::root);
  }

  /** The root and all that it reads, subqueries included, each after its inputs and subqueries. */
  public List<Rel> nodes() {
    return tree.isEmpty() ? List.of() : tree.get().nodes();
  }

  /** The input columns that an expression of the tree is computed from. */
  public Set<InputColumn> origins(Scalar value) {
    return tree.isEmpty() ? uses() : tree.get().provenance().of(value);
  }

  /** The input column that an expression of the tree is a copy of, as in {@link Output}. */
  public Optional<InputColumn> copyOf(Scalar value) {
    return tree.map(bound -> bound.provenance().copyOf(value));
  }

  public Optional<SqlType> type(Scalar value) {
    return Optional.ofNullable(binding.types.of(value));
  }

  /** Absent if it is not understood or has a problem; then only the same text is the same query. */
  public synchronized Optional<Fingerprints> fingerprints() {
    if (fingerprints == null && tree.isPresent() && problems().isEmpty()) {
      fingerprints = new Fingerprints(binding, nodes(), tree.get().root());
    }
    return Optional.ofNullable(fingerprints);
  }

  /** Each name that was found to be a column, an alias or a lambda's parameter. */
  public List<Reference> references() {
    return Collections.unmodifiableList(binding.references);
  }

  /** The columns that can be named at an offset in the text, the nearest first. */
  public List<Visible> visibleAt(int offset) {
    Binding.Region nearest = null;
    for (Binding.Region region : binding.regions) {
      if (region.range().touches(offset)
          && (nearest == null || region.range().from() > nearest.range().from())) {
        nearest = region;
      }
    }
    List<Visible> visible = new ArrayList<>();
    for (Scope scope = nearest == null ? null : nearest.scope();
        scope != null;
        scope = scope.outer) {
      for (Source source : scope.sources) {
        for (Entry column : source.columns().all()) {
          if (column.name() != null) {
            visible.add(
                new Visible(source.name(), column.name(), type(column.value()), column.value()));
          }
        }
      }
    }
    return visible;
  }

  /** How much work parsing and binding took, in steps that each take about the same time. */
  public long steps() {
    return parsed().steps() + binding.steps();
  }
}
