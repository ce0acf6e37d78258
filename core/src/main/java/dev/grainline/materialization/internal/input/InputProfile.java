package dev.grainline.materialization.internal.input;

import dev.grainline.additivity.AdditivityKeys;
import dev.grainline.additivity.Declaration;
import dev.grainline.additivity.HandWritten;
import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Shaping;
import dev.grainline.additivity.internal.Placement;
import dev.grainline.additivity.internal.Sight;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Inference;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.template.Template;
import dev.grainline.time.Calendar;
import dev.grainline.time.PartitionSize;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How the numbers of an input's rows add up. */
public final class InputProfile {
  private InputProfile() {}

  /** The profile of an input's rows, in which {@code ds} is the input's own. */
  public static Profile shaped(Definition definition, Input input, Timing reader) {
    return shaped(definition, input, reader, false);
  }

  /**
   * The same. SQL has no partitions but its reader's.
   *
   * @param isByDay whether the reader takes the rows of SQL a day at a time all the same
   */
  public static Profile shaped(Definition definition, Input input, Timing reader, boolean isByDay) {
    if (input.shape().isEmpty()) {
      return definition
          .model()
          .find(ModelKeys.SQL)
          .map(sql -> written(definition, input, sql, reader, isByDay))
          .orElse(Profile.UNKNOWN);
    }
    FromShape shape = input.shape().get();
    Node origin = input.origin().orElseThrow();
    Timing left = origin.timing();
    Profile profile = Inference.of(origin);
    Optional<PartitionSize> size = left.size().or(reader::size);
    if (size.isPresent() && left.isTimed()) {
      profile = Shaping.partitioned(subdivided(profile, left, reader), size.get());
    } else if (reader.calendar().isPresent() && !input.isRetimed()) {
      profile = Shaping.repeated(profile, reader.size().orElseThrow(), origin.name());
    }
    for (Join join : shape.joins()) {
      profile =
          Shaping.join(
              profile,
              left.isTimed() ? left.size().isPresent() : reader.isTimed(),
              join.profiled(left.isFromTimedData() || reader.isTimed(), size));
    }
    Settings settings = shape.settings();
    if (settings.has(ModelKeys.WHERE)) {
      Optional<PartitionSize> longer =
          reader
              .calendar()
              .map(Calendar::size)
              .filter(unused -> left.isTimed() && !keepsTime(reader, left.size()));
      profile =
          Shaping.where(
              profile,
              definition.template(settings.get(ModelKeys.WHERE)),
              left.timeColumn(),
              longer);
    }
    if (settings.has(ModelKeys.SELECT)) {
      Map<String, Template> items = new LinkedHashMap<>();
      settings
          .get(ModelKeys.SELECT)
          .forEach(item -> items.put(item.name(), definition.template(item.value())));
      profile =
          Shaping.select(
              profile,
              items,
              List.of(TimeSql.DS, input.time().orElse(TimeSql.DS)),
              definition.model().name(),
              declaration(definition),
              definition.diagnostics());
    }
    return input.isRetimed() ? Shaping.repartitioned(profile, true) : profile;
  }

  /** The profile of an input whose rows are passed on, under the reader's {@code ds}. */
  public static Profile passed(Definition definition, Input input, Timing reader) {
    Profile rows = shaped(definition, input, reader);
    return reader.calendar().isEmpty() || keepsTime(reader, input)
        ? rows
        : Shaping.repartitioned(rows, false);
  }

  /** Whether each partition of a reader lies within one of an input's. */
  public static boolean keepsTime(Timing reader, Input input) {
    return input.shape().isEmpty()
        ? reader.calendar().isPresent()
        : keepsTime(reader, input.size());
  }

  public static boolean keepsTime(Timing reader, Optional<PartitionSize> input) {
    return reader
        .calendar()
        .filter(own -> own.size().tiles(input.orElse(PartitionSize.DAY)))
        .isPresent();
  }

  /** What a model says of its measures. */
  public static Optional<Declaration> declaration(Definition definition) {
    return definition
        .model()
        .find(AdditivityKeys.ADDITIVITY)
        .map(settings -> new Declaration(settings, Optional.empty(), false, definition.zone()));
  }

  private static Profile subdivided(Profile rows, Timing input, Timing reader) {
    boolean isFiner =
        keepsTime(reader, input.size())
            && !reader.size().equals(Optional.of(input.size().orElse(PartitionSize.DAY)));
    return isFiner ? Shaping.subdivided(rows, input.timeColumn()) : rows;
  }

  private static Profile written(
      Definition definition, Input input, SqlSource sql, Timing reader, boolean isByDay) {
    Template template = definition.template(sql);
    Map<String, Template.Hole> holes = new HashMap<>();
    template.holes().forEach(hole -> holes.put(hole.toString(), hole));
    Model model = definition.model();
    Optional<PartitionSize> size = reader.calendar().map(Calendar::size);
    Optional<PartitionSize> hour = Optional.of(PartitionSize.HOUR);
    boolean isDaily =
        (isByDay || size.equals(Optional.of(PartitionSize.DAY)))
            && input.nodes().stream().noneMatch(node -> node.timing().size().equals(hour));
    return HandWritten.of(
        model.name(),
        sql,
        template,
        new Placement(size, input.time(), isDaily),
        name -> sight(definition, name, Optional.ofNullable(holes.get("{{" + name + "}}")), reader),
        declaration(definition),
        definition.diagnostics());
  }

  private static Sight sight(
      Definition definition, String name, Optional<Template.Hole> hole, Timing reader) {
    Model model = definition.model();
    Optional<Node> found = hole.flatMap(Template.Hole::ref).map(definition::node);
    if (found.isEmpty()) {
      Profile rows = Profile.ofSource(name);
      boolean isOwn = hole.isPresent() && model.find(ModelKeys.GRAIN).isPresent();
      return new Sight(
          isOwn ? rows.keyed(model.grain(), Optional.empty()) : rows,
          Sight.Window.WHOLE,
          TimeSql.DS,
          List.of(model.name()));
    }
    Node node = found.get();
    Timing timing = node.timing();
    Sight.Window window = keepsTime(reader, timing.size()) ? Sight.Window.OWN : Sight.Window.LONGER;
    if (hole.orElseThrow().kind() == Template.Kind.AS_OF) {
      window = Sight.Window.AS_OF;
    } else if (!timing.isTimed()) {
      window = Sight.Window.WHOLE;
    } else if (model.get(ModelKeys.READS).stream()
        .anyMatch(read -> read.name().equals(node.ref().toString()))) {
      window = Sight.Window.LOOKBACK;
    }
    List<String> names = node.declared().settings().find(ModelKeys.ALIAS).stream().toList();
    return new Sight(
        subdivided(Inference.of(node), timing, reader), window, timing.timeColumn(), names);
  }
}
