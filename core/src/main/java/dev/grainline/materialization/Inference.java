package dev.grainline.materialization;

import dev.grainline.additivity.AdditivityKeys;
import dev.grainline.additivity.Declaration;
import dev.grainline.additivity.Groups;
import dev.grainline.additivity.HandWritten;
import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Regrouping;
import dev.grainline.additivity.Reshaping;
import dev.grainline.additivity.Shaping;
import dev.grainline.additivity.Stay;
import dev.grainline.aggregate.Aggregate;
import dev.grainline.aggregate.AggregateKeys;
import dev.grainline.check.Check;
import dev.grainline.check.UniqueKeys;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import dev.grainline.engine.TimeSql;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Reference;
import dev.grainline.template.Template;
import dev.grainline.time.Calendar;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Follows additivity from a model's inputs to its columns, and reports the sums that are wrong. */
public final class Inference {
  private final Definition definition;
  private final Model model;
  private final Recipe recipe;
  private final Timing timing;

  private Inference(Definition definition, Recipe recipe) {
    this.definition = definition;
    this.model = definition.model();
    this.recipe = recipe;
    this.timing = recipe.timing();
  }

  /** The profile of a model in whose definition there is no other mistake. */
  public static Profile of(Definition definition, Materialization kind, Recipe recipe) {
    Inference inference = new Inference(definition, recipe);
    return inference.finished(inference.ofKind(kind));
  }

  public static Profile of(Node node) {
    if (node instanceof ModelNode model) {
      return model.profile();
    }
    Profile listed = Profile.UNKNOWN.listing(node.declared());
    return UniqueKeys.of(node.declared()).stream()
        .filter(unused -> node instanceof SourceNode)
        .findFirst()
        .map(key -> listed.keyed(key, Optional.empty()))
        .orElse(listed);
  }

  /** The tests of what a model says under {@code additivity}. */
  public static List<Check> checks(ModelNode model) {
    return declaration(model.declared(), model.timing(), model.recipe().inputs().get(0))
        .map(Declaration::checks)
        .orElse(List.of());
  }

  static Optional<Declaration> declaration(Model model, Timing timing, Input input) {
    boolean isOfInput = model.get(ModelKeys.MATERIALIZATION).equals(new Rollup().name());
    Optional<String> time =
        (isOfInput ? input.time() : timing.time())
            .or(() -> timing.calendar().map(unused -> TimeSql.DS));
    return model
        .find(AdditivityKeys.ADDITIVITY)
        .map(settings -> new Declaration(settings, time, isOfInput, timing.zone()));
  }

  static Regrouping.Wanted wanted(Measure<?> measure) {
    return new Regrouping.Wanted(
        measure.name(),
        measure.settings(),
        measure.of().stream().findFirst(),
        measure.where(),
        measure.at());
  }

  /** The profile of an input's rows, in which {@code ds} is the input's own. */
  static Profile shaped(Definition definition, Input input, Timing reader) {
    if (!(input instanceof FromInput from)) {
      definition.model().find(ModelKeys.SQL).ifPresent(sql -> warn(definition, sql, reader));
      return Profile.UNKNOWN;
    }
    Node origin = from.origin().orElseThrow();
    Timing left = origin.timing();
    Profile profile = of(origin);
    Optional<PartitionSize> size = left.size().or(reader::size);
    if (size.isPresent() && left.isTimed()) {
      profile = Shaping.partitioned(profile, size.get());
    } else if (reader.calendar().isPresent() && !from.isRetimed()) {
      profile = Shaping.repeated(profile, reader.size().orElseThrow());
    }
    for (Join join : from.joins()) {
      profile =
          Shaping.join(
              profile,
              left.isTimed() ? left.size().isPresent() : reader.isTimed(),
              join.profiled(left.isFromTimedData() || reader.isTimed(), size));
    }
    Settings settings = from.settings();
    if (settings.has(ModelKeys.WHERE)) {
      profile = Shaping.where(profile, definition.template(settings.get(ModelKeys.WHERE)));
    }
    if (settings.has(ModelKeys.SELECT)) {
      Map<String, Template> items = new LinkedHashMap<>();
      settings
          .get(ModelKeys.SELECT)
          .forEach(item -> items.put(item.name(), definition.template(item.value())));
      profile = Shaping.select(profile, items, List.of(TimeSql.DS, from.time().orElse(TimeSql.DS)));
    }
    return from.isRetimed() ? Shaping.repartitioned(profile, true) : profile;
  }

  private static void warn(Definition definition, SqlSource sql, Timing reader) {
    Model model = definition.model();
    Map<String, Profile> inputs = new HashMap<>();
    for (Template.Hole hole : definition.template(sql).holes()) {
      if (hole.ref().map(definition::node).orElse(null) instanceof ModelNode node) {
        boolean isWidened =
            model.get(ModelKeys.READS).stream()
                .anyMatch(read -> read.name().equals(node.ref().toString()));
        boolean seesOnePartition =
            hole.kind() == Template.Kind.AS_OF
                || (!isWidened && keepsTime(reader, node.timing().size()));
        inputs.put(
            hole.toString().replaceAll("[{}]", ""),
            seesOnePartition ? Shaping.pinned(node.profile(), Set.of(TimeSql.DS)) : node.profile());
      }
    }
    HandWritten.warn(sql, inputs, definition.diagnostics());
  }

  /** Whether each partition of a reader lies within one of an input's. */
  private static boolean keepsTime(Timing reader, Optional<PartitionSize> input) {
    return reader
        .calendar()
        .filter(own -> own.size().tiles(input.orElse(PartitionSize.DAY)))
        .isPresent();
  }

  private Profile ofKind(Materialization kind) {
    if (recipe instanceof Rollup.Rolling rollup) {
      return rollup.groups();
    }
    if (kind instanceof Union) {
      return Reshaping.united(
          recipe.inputs().stream().map(this::passed).toList(),
          Optional.of(model.get(Union.BRANCH_COLUMN)));
    }
    Input input = recipe.inputs().get(0);
    if (kind instanceof Cumulative) {
      return cumulative(input);
    }
    if (kind instanceof Reduced) {
      boolean keepsTime = model.get(Reduced.SLOT).tiles(input.size().orElse(PartitionSize.DAY));
      Stay span = Stay.of(Optional.of(model.get(Reduced.SLOT)));
      return Reshaping.slotted(
          regrouped(shaped(definition, input, timing), keepsTime, span, measure -> true).groups(),
          aggregates().map(Named::name).toList());
    }
    Profile rows = passed(input);
    if (recipe.isEntityHistory()) {
      Profile carried = Reshaping.carried(rows, !(kind instanceof Changes));
      return kind instanceof Snapshot
          ? Reshaping.restated(carried, model.name() + " is a snapshot", List.of())
          : carried;
    } else if (kind instanceof Exploded) {
      List<String> computed =
          Contract.expressions(model, definition::template).stream().map(Named::name).toList();
      return Reshaping.exploded(
          rows,
          model.name(),
          model.get(Exploded.EXPLODE),
          model.find(Exploded.AS),
          model.find(Exploded.POSITION),
          model.grain().stream()
              .filter(name -> computed.stream().noneMatch(name::equalsIgnoreCase))
              .toList());
    } else if (kind instanceof Nested) {
      Settings nest = model.get(Nested.NEST);
      return Reshaping.nested(
          rows, nest.get(Nested.AS), nest.get(Nested.COLUMNS), nest.find(Nested.OF));
    } else if (kind instanceof Deduped) {
      return regrouped(
              rows,
              timing.calendar().isPresent(),
              Stay.of(timing.calendar().map(Calendar::size)),
              measure -> true)
          .over(rows);
    } else if (kind instanceof Stitched) {
      return stitched(rows);
    }
    return rows;
  }

  /** An input whose rows are passed on, under this model's {@code ds}. */
  private Profile passed(Input input) {
    Profile rows = shaped(definition, input, timing);
    return timing.calendar().isEmpty() || keepsTime(timing, input.size())
        ? rows
        : Shaping.repartitioned(rows, false);
  }

  private Profile cumulative(Input input) {
    Profile rows = shaped(definition, input, timing);
    PartitionSize size = timing.size().orElseThrow();
    Predicate<Settings> isOfOnePartition =
        measure ->
            measure.get(Cumulative.AGG).name().equals("series")
                || measure
                    .find(AggregateKeys.WINDOW)
                    .filter(window -> window.partitions(size).orElse(0) == 1)
                    .isPresent();
    Profile groups = regrouped(rows, false, Stay.ALWAYS, isOfOnePartition.negate()).groups();
    Profile all =
        regrouped(
                rows, keepsTime(timing, input.size()), Stay.of(Optional.of(size)), isOfOnePartition)
            .over(groups);
    List<String> flows =
        aggregates()
            .filter(column -> isOfOnePartition.test(column.value()))
            .filter(column -> !column.value().get(Cumulative.AGG).name().equals("series"))
            .map(Named::name)
            .toList();
    List<String> series =
        aggregates()
            .filter(column -> column.value().get(Cumulative.AGG).name().equals("series"))
            .map(Named::name)
            .toList();
    return Reshaping.restated(
        Reshaping.slotted(all, series), model.name() + " is cumulative", flows);
  }

  private Profile stitched(Profile base) {
    Profile rows = base;
    for (Reference from :
        aggregates().map(column -> column.value().get(Stitched.FROM)).distinct().toList()) {
      Node events = definition.node(from.ref());
      Groups groups = groups(meetsOnePartition(events.timing()), Stay.ALWAYS, true);
      rows =
          regrouped(of(events), groups, measure -> measure.get(Stitched.FROM).equals(from))
              .over(rows);
    }
    return rows;
  }

  /** Whether the events that are stitched to one base row all have the same {@code ds}. */
  private boolean meetsOnePartition(Timing events) {
    long reach =
        model.get(Stitched.WITHIN).seconds()
            + model.find(Stitched.BEFORE).map(Span::seconds).orElse(0L);
    return events.timeColumn().equalsIgnoreCase(TimeSql.DS)
        && events.size().filter(size -> reach <= Span.of(1, size).seconds()).isPresent();
  }

  private Groups groups(boolean keepsTime, Stay span, boolean hasDs) {
    return new Groups(
        model.name(),
        model.grain(),
        keepsTime ? Groups.Time.KEPT : Groups.Time.MERGED,
        span,
        hasDs,
        Groups.Asker.OTHER_KIND);
  }

  /** Applies some of the model's aggregates to rows, by its grain. */
  private Regrouping regrouped(
      Profile rows, boolean keepsTime, Stay span, Predicate<Settings> isOfThese) {
    return regrouped(rows, groups(keepsTime, span, keepsTime || span != Stay.ALWAYS), isOfThese);
  }

  private Regrouping regrouped(Profile rows, Groups groups, Predicate<Settings> isOfThese) {
    Regrouping regrouping = new Regrouping(rows, groups, definition.diagnostics());
    aggregates()
        .filter(column -> isOfThese.test(column.value()))
        .forEach(
            column -> {
              Settings settings = column.value();
              regrouping.aggregate(
                  aggregate(settings).orElseThrow(),
                  new Regrouping.Wanted(
                      column.name(),
                      settings,
                      settings.get(AggregateKeys.OF).stream().findFirst().map(definition::template),
                      settings.find(AggregateKeys.WHERE).map(definition::template),
                      column.at()));
            });
    return regrouping;
  }

  private Stream<Named<Settings>> aggregates() {
    return model.columns().stream().filter(column -> aggregate(column.value()).isPresent());
  }

  private static Optional<Aggregate> aggregate(Settings column) {
    return column.find(Cumulative.AGG).or(() -> column.find(Folded.AGG));
  }

  /** Adds what every kind may declare: columns, a grain, {@code additivity} and expressions. */
  private Profile finished(Profile computed) {
    Profile profile = computed.listing(model);
    if (model.find(ModelKeys.GRAIN).isPresent()) {
      List<String> key = new ArrayList<>(model.grain());
      key.addAll(recipe.beyondGrain());
      if (timing.form() == Timing.Form.VERSIONS) {
        key.add(Versions.VALID_FROM);
      }
      profile = profile.keyed(key, timing.size().filter(unused -> timing.isTimed()));
    }
    Optional<Declaration> declaration = declaration(model, timing, recipe.inputs().get(0));
    declaration.ifPresent(own -> own.check(timing.isTimed(), definition.diagnostics()));
    UnaryOperator<Profile> declared =
        rows ->
            declaration
                .map(own -> own.withMeasures(rows, model.name(), timing.timeColumn()))
                .orElse(rows);
    profile = declared.apply(profile);
    for (Named<Template> expr : Contract.expressions(model, definition::template)) {
      profile =
          declared.apply(
              profile.computing(expr.name(), expr.value(), recipe instanceof Rollup.Rolling));
    }
    return declaration.isEmpty() || declaration.get().isOfInput()
        ? profile
        : declaration.get().withClaims(profile);
  }
}
