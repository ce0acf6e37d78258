package dev.grainline.materialization.internal.input;

import dev.grainline.additivity.HandWritten;
import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Shaping;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Inference;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.template.Template;
import dev.grainline.time.PartitionSize;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How the numbers of an input's rows add up. */
public final class InputProfile {
  private InputProfile() {}

  /** The profile of an input's rows, in which {@code ds} is the input's own. */
  public static Profile shaped(Definition definition, Input input, Timing reader) {
    if (input.shape().isEmpty()) {
      definition.model().find(ModelKeys.SQL).ifPresent(sql -> warn(definition, sql, reader));
      return Profile.UNKNOWN;
    }
    FromShape shape = input.shape().get();
    Node origin = input.origin().orElseThrow();
    Timing left = origin.timing();
    Profile profile = Inference.of(origin);
    Optional<PartitionSize> size = left.size().or(reader::size);
    if (size.isPresent() && left.isTimed()) {
      profile = Shaping.partitioned(profile, size.get());
    } else if (reader.calendar().isPresent() && !input.isRetimed()) {
      profile = Shaping.repeated(profile, reader.size().orElseThrow());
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
      profile = Shaping.where(profile, definition.template(settings.get(ModelKeys.WHERE)));
    }
    if (settings.has(ModelKeys.SELECT)) {
      Map<String, Template> items = new LinkedHashMap<>();
      settings
          .get(ModelKeys.SELECT)
          .forEach(item -> items.put(item.name(), definition.template(item.value())));
      profile =
          Shaping.select(profile, items, List.of(TimeSql.DS, input.time().orElse(TimeSql.DS)));
    }
    return input.isRetimed() ? Shaping.repartitioned(profile, true) : profile;
  }

  /** The profile of an input whose rows are passed on, under the reader's {@code ds}. */
  public static Profile passed(Definition definition, Input input, Timing reader) {
    Profile rows = shaped(definition, input, reader);
    return reader.calendar().isEmpty() || keepsTime(reader, input.size())
        ? rows
        : Shaping.repartitioned(rows, false);
  }

  /** Whether each partition of a reader lies within one of an input's. */
  public static boolean keepsTime(Timing reader, Optional<PartitionSize> input) {
    return reader
        .calendar()
        .filter(own -> own.size().tiles(input.orElse(PartitionSize.DAY)))
        .isPresent();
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
    HandWritten.warn(sql, definition.template(sql), inputs, definition.diagnostics());
  }
}
