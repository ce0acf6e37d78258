package dev.grainline.additivity;

import dev.grainline.additivity.internal.Placement;
import dev.grainline.additivity.internal.Sight;
import dev.grainline.config.SqlSource;
import dev.grainline.config.Text;
import dev.grainline.config.TextFile;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.internal.Internal;
import dev.grainline.sql.internal.bind.Binder;
import dev.grainline.sql.internal.bind.Bound;
import dev.grainline.sql.internal.bind.Catalog;
import dev.grainline.sql.internal.bind.Op;
import dev.grainline.sql.internal.bind.Rel;
import dev.grainline.sql.internal.bind.Relation;
import dev.grainline.sql.internal.bind.Scalar;
import dev.grainline.sql.internal.bind.Scalars;
import dev.grainline.sql.internal.bind.Slot;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Token;
import dev.grainline.template.Template;
import dev.grainline.template.internal.TaggedSql;
import dev.grainline.time.PartitionSize;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Infers how the columns of hand-written SQL add up, and warns of its sums that are not proved. */
public final class HandWritten {
  private static final Set<String> RESHAPING =
      Set.of("join union distinct over unnest avg lateral pivot unpivot".split(" "));

  private final String model;
  private final String sql;
  private final Grammar grammar;
  private final Function<Range, Location> locate;
  private final Diagnostics diagnostics;
  private final Map<Slot, AdditivityKeys.Rule> waived = new HashMap<>();
  private final Map<Slot, String> outputs = new HashMap<>();

  private HandWritten(
      String model,
      String sql,
      Grammar grammar,
      Function<Range, Location> locate,
      Diagnostics diagnostics) {
    this.model = model;
    this.sql = sql;
    this.grammar = grammar;
    this.locate = locate;
    this.diagnostics = diagnostics;
  }

  /** Checks SQL, given the profile of each model in it by its tag, such as {@code ref.orders}. */
  public static void warn(SqlSource sql, Map<String, Profile> inputs, Diagnostics diagnostics) {
    Text text = sql.text();
    new HandWritten(
            "this model",
            text.value(),
            Grammar.WIDEST,
            range -> text.locate(range.from(), range.to() - range.from()),
            diagnostics)
        .read(
            name -> inputs.getOrDefault(name, Profile.UNKNOWN),
            name -> List.of(),
            Stay.ALWAYS,
            Map.of());
  }

  /**
   * The profile of a model's SQL.
   *
   * @param inputs how it sees each relation, by its tag or its name
   */
  @Internal
  public static Profile of(
      String model,
      SqlSource source,
      Template template,
      Placement placement,
      Function<String, Sight> inputs,
      Optional<Declaration> declaration,
      Diagnostics diagnostics) {
    Optional<PartitionSize> size = placement.size();
    TextFile file = source.text().file();
    TaggedSql tagged =
        new TaggedSql(template, path -> Optional.of(file).filter(own -> own.path().equals(path)));
    Map<String, Profile> seen = new HashMap<>();
    Profile rows =
        new HandWritten(model, tagged.sql(), template.grammar(), tagged::locate, diagnostics)
            .read(
                name ->
                    seen.computeIfAbsent(
                        name, unused -> Sights.profile(name, inputs.apply(name), size, model)),
                name -> inputs.apply(name).otherNames(),
                Stay.of(size),
                declaration.map(Declaration::rules).orElse(Map.of()));
    rows = Placing.written(rows, placement);
    // No state is known to be beside a column, and a filter further on may yet put a sum right.
    return rows.map(Hazard::softened)
        .eachColumn(
            quantity ->
                (quantity.nature() instanceof Quantity.Folded
                        ? quantity.as(Quantity.Simple.VALUE)
                        : quantity.derived())
                    .with(quantity.traits().inferred(true)))
        .claiming(
            rows.claims.stream()
                .filter(
                    claim ->
                        size.isEmpty()
                            || !claim.entity().equals(Claim.ANY)
                            || claim.stay() == Stay.ALWAYS)
                .toList());
  }

  private Profile read(
      Function<String, Profile> inputs,
      Function<String, List<String>> aliases,
      Stay span,
      Map<String, AdditivityKeys.Rule> rules) {
    Bound bound =
        Binder.query(
            sql,
            grammar,
            new Catalog() {
              @Override
              public Relation relation(String name, boolean isTag) {
                return listed(name, inputs.apply(name));
              }

              @Override
              public List<String> otherNames(String tag) {
                return aliases.apply(tag);
              }
            });
    if (!bound.isUnderstood()) {
      return unread(bound, inputs, rules);
    }
    for (Slot output : bound.root().orElseThrow().columns()) {
      String name = ColumnSets.of(output.name() == null ? "NAME" : output.name());
      trace(output, name, Optional.ofNullable(rules.get(name)));
    }
    return new SqlFold(model, span, inputs, this::place, this::judge).of(bound);
  }

  private static Relation listed(String name, Profile profile) {
    return new Relation(
        name,
        profile.columns.keySet().stream()
            .filter(ColumnSets::isColumn)
            .map(column -> new Relation.Attribute(column, null))
            .toList(),
        true);
  }

  /** Notes the column of the result that each slot goes into. */
  private void trace(Slot output, String name, Optional<AdditivityKeys.Rule> rule) {
    Set<Slot> seen = new HashSet<>();
    Deque<Slot> open = new ArrayDeque<>(List.of(output));
    while (!open.isEmpty()) {
      Slot slot = open.pop();
      if (seen.add(slot) && (outputs.putIfAbsent(slot, name) == null || rule.isPresent())) {
        rule.ifPresent(own -> waived.putIfAbsent(slot, own));
        for (Scalar value : Scalars.all(slot.value())) {
          Optional.ofNullable(Scalars.slot(value)).ifPresent(open::add);
          if (value instanceof Scalar.Subquery subquery) {
            open.addAll(subquery.query().columns());
          }
        }
      }
    }
  }

  private String place(Rel rel) {
    Range range = rel.op() instanceof Op.Join ? rel.inputs().get(1).range() : rel.range();
    Location at = locate.apply(range);
    return "at " + at.line() + ":" + at.column() + " of " + model;
  }

  private void judge(Slot slot, Scalar.Aggregate call, Quantity of, Set<String> kept) {
    boolean isAverage = SqlAggregates.averages(call);
    Optional<AdditivityKeys.Rule> rule = Optional.ofNullable(waived.get(slot));
    List<Hazard> stopping =
        of.hazards().stream()
            .filter(hazard -> hazard.verdict() != Hazard.Verdict.VOUCHED && hazard.stops(kept))
            // An average over days, or one that is weighed by rows, is what is usually meant.
            .filter(
                hazard ->
                    isAverage
                        ? !hazard.isOfTime() && !hazard.isCopy() && hazard.isMistake()
                        : SqlAggregates.adds(call))
            .filter(hazard -> rule.filter(own -> own.waives(hazard)).isEmpty())
            .toList();
    if (!stopping.isEmpty()) {
      String written =
          sql.substring(slot.range().from(), slot.range().to()).replaceAll("\\s+", " ");
      Hazard told = Refusals.told(stopping).get(0);
      boolean countsOwners =
          call.name().equals("count")
              && !call.arguments().isEmpty()
              && told.reason() instanceof Hazard.Copy copy
              && copy.isCounted();
      report(
          slot.range(),
          written,
          told,
          Optional.ofNullable(outputs.get(slot)),
          countsOwners
              ? List.of(
                  "write count(distinct ...) to count each once, or count(*) to count the joined rows")
              : List.of());
    }
  }

  private void report(
      Range range, String written, Hazard hazard, Optional<String> column, List<String> first) {
    List<String> fixes = new ArrayList<>(first);
    fixes.add(
        Refusals.remedy(hazard.reason())
            .orElse(
                "merge it in a rollup with {agg: combine}, or compute it from the rows that it was made of"));
    fixes.add(
        column
            .map(name -> Refusals.vouching(name, model))
            .orElse("select it as a column, and " + Refusals.vouching("NAME", model)));
    diagnostics.doubt(
        Diagnostic.warning(
            locate.apply(range),
            "%s takes %s, which %s up%s"
                .formatted(
                    model,
                    written,
                    hazard.isMistake() ? "does not add" : "is not proved to add",
                    Refusals.fault(hazard, Stay.NEVER)),
            String.join("\nor ", fixes)));
  }

  /** SQL that is not understood proves nothing, unless it can only pass plain rows on. */
  private Profile unread(
      Bound bound, Function<String, Profile> inputs, Map<String, AdditivityKeys.Rule> rules) {
    List<Token> tokens = Lexer.tokens(sql, grammar);
    boolean isPlain =
        tokens.stream()
            .noneMatch(
                token ->
                    RESHAPING.contains(token.key())
                        || (token.kind() == Token.Kind.TAG
                            && inputs.apply(token.text()).hasFacts()));
    if (isPlain) {
      return Profile.UNKNOWN;
    }
    Location at = locate.apply(bound.obstacle().orElseThrow().range());
    Profile rows =
        Repeating.untraced(
            "the SQL of " + model + " is not understood at " + at.line() + ":" + at.column(),
            "write that part of it in another way");
    for (int i = 0; i + 2 < tokens.size(); i++) {
      if (!tokens.get(i).is("sum") || !tokens.get(i + 1).is("(")) {
        continue;
      }
      int end = i + 2;
      while (end < tokens.size() - 1 && !tokens.get(end).is(")")) {
        end++;
      }
      boolean isSum = end > i + 2 && tokens.get(end).is(")");
      if (isSum && rules.values().stream().noneMatch(rule -> rule.adds().isPresent())) {
        Range range = tokens.get(i).range().through(tokens.get(end).range());
        report(
            range,
            sql.substring(range.from(), range.to()).replaceAll("\\s+", " "),
            rows.other.hazards().get(0),
            Optional.of("NAME"),
            List.of());
      }
    }
    return rows;
  }
}
