package dev.grainline.sql.internal.bind;

import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Obstacle;
import dev.grainline.sql.internal.parse.Parsed;
import dev.grainline.sql.internal.parse.Parser;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Trait;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All that is gathered while one query is bound. */
final class Binding {
  private static final int SPARE_STEPS = 500_000;
  private static final int STEPS_A_TOKEN = 50;
  private static final int MOST_PROBLEMS = 100;

  /** Ends the binding of a query that would take too long, or too much of the stack. */
  static final class TooLarge extends RuntimeException {
    private static final long serialVersionUID = 1;

    TooLarge() {
      super("it is too large once its stars and aliases are written out", null, false, false);
    }
  }

  /** The columns that can be named in a stretch of the text. */
  record Region(Range range, Scope scope) {}

  /** The text of a CTE, and its node. */
  record Definition(Range range, Rel rel) {}

  final Grammar grammar;
  final Catalog catalog;
  final Functions functions;
  final Types types;
  final List<Rel> nodes = new ArrayList<>();
  final List<Slot> slots = new ArrayList<>();
  final List<Problem> problems = new ArrayList<>();
  final List<Read> reads = new ArrayList<>();
  final List<Effect> effects = new ArrayList<>();
  final List<Reference> references = new ArrayList<>();
  final List<Region> regions = new ArrayList<>();
  final List<Definition> definitions = new ArrayList<>();
  final Set<String> wholeInputs = new LinkedHashSet<>();

  /** The columns that USING or NATURAL made of two. */
  final Set<Entry> merged = new HashSet<>();

  /** For each column of a recursive CTE's last turn, the CTE's own. */
  final Map<Slot, Slot> feedback = new LinkedHashMap<>();

  /** For each relation in a FROM, its place there, which tells the sides of a self-join apart. */
  final Map<Rel, String> places = new HashMap<>();

  /** How many SELECTs enclose what is being bound. */
  int depth;

  /** Above zero where a name that cannot be found may mean something to the engine. */
  int leniency;

  private final long mostSteps;
  private long steps;
  private int height;

  private @Nullable Obstacle obstacle;

  Binding(Grammar grammar, Catalog catalog, Parsed<?> parsed) {
    this.grammar = grammar;
    this.catalog = catalog;
    this.functions = Functions.of(grammar);
    this.types = new Types(grammar, catalog);
    this.mostSteps = SPARE_STEPS + (long) STEPS_A_TOKEN * parsed.tokens().size();
    this.obstacle = parsed.obstacle().orElse(null);
  }

  boolean has(Trait trait) {
    return grammar.has(trait);
  }

  /** A name as the engine keeps it. */
  String spell(Name name) {
    return has(Trait.EXACT_NAMES) && !name.isQuoted() ? Entries.key(name.text()) : name.text();
  }

  Slot slot(@Nullable String name, Scalar value, Range range) {
    return slot(name, value, types.of(value), range);
  }

  Slot slot(@Nullable String name, Scalar value, @Nullable SqlType type, Range range) {
    spend(1);
    Slot slot = new Slot(slots.size(), name, value, type, range, depth);
    slots.add(slot);
    return slot;
  }

  Slot rest(Scalar value, Range range) {
    return slot(null, value, null, range).rest("");
  }

  Rel rel(Op op, List<Rel> inputs, List<Slot> columns, Range range) {
    spend(1 + columns.size() / 8);
    Rel rel = new Rel(nodes.size(), op, inputs, Collections.unmodifiableList(columns), range);
    nodes.add(rel);
    return rel;
  }

  /** A node with the columns of its one input. */
  Rel above(Rel input, Op op, Range range) {
    Rel rel = new Rel(nodes.size(), op, List.of(input), input.columns(), range);
    nodes.add(rel);
    return rel;
  }

  /** Stands for a relation that could not be bound. */
  Rel unknown(String reason, Range range) {
    giveUp(reason, range);
    return rel(
        new Op.Opaque(reason, List.of()), List.of(), List.of(rest(Scalars.NULL, range)), range);
  }

  /** Marks the query as not understood. Binding goes on, for an editor's sake. */
  Scalar giveUp(String reason, Range range) {
    if (obstacle == null) {
      obstacle = new Obstacle(reason, range);
    }
    return Scalars.NULL;
  }

  /** Whether another problem is worth working out. */
  boolean takesProblems() {
    if (problems.size() == MOST_PROBLEMS) {
      return false;
    }
    return obstacle == null;
  }

  void spend(int count) {
    steps += count;
    if (steps > mostSteps) {
      throw new TooLarge();
    }
  }

  /** Goes down by some levels of an expression, or with a negative number, back up. */
  void descend(int levels) {
    height += levels;
    if (height > Parser.TALLEST) {
      throw new TooLarge();
    }
  }

  long steps() {
    return steps;
  }

  @Nullable Obstacle obstacle() {
    return obstacle;
  }
}
