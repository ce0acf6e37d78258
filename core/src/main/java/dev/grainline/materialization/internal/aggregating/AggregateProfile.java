package dev.grainline.materialization.internal.aggregating;

import dev.grainline.additivity.Groups;
import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Regrouping;
import dev.grainline.additivity.Stay;
import dev.grainline.aggregate.Aggregate;
import dev.grainline.aggregate.AggregateKeys;
import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.internal.input.InputProfile;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Follows additivity through a model's {@code agg} columns, which group rows by its grain. */
public record AggregateProfile(Definition definition, Key<? extends Aggregate> agg) {
  /** The columns that have an aggregate. */
  public Stream<Named<Settings>> columns() {
    return definition.model().columns().stream().filter(column -> column.value().has(agg));
  }

  List<String> names(Predicate<Settings> isOfThese) {
    return columns().filter(column -> isOfThese.test(column.value())).map(Named::name).toList();
  }

  public Groups groups(boolean keepsTime, Stay span, boolean hasDs) {
    return new Groups(
        definition.model().name(),
        definition.model().grain(),
        keepsTime ? Groups.Time.KEPT : Groups.Time.MERGED,
        span,
        hasDs,
        Groups.Asker.OTHER_KIND);
  }

  /** Applies some of the aggregates to rows, and reports the sums that are wrong. */
  public Regrouping regrouped(
      Profile rows, boolean keepsTime, Stay span, Predicate<Settings> isOfThese) {
    return regrouped(rows, groups(keepsTime, span, keepsTime || span != Stay.ALWAYS), isOfThese);
  }

  public Regrouping regrouped(Profile rows, Groups groups, Predicate<Settings> isOfThese) {
    Regrouping regrouping =
        new Regrouping(rows, groups, definition.diagnostics())
            .declaring(InputProfile.declaration(definition));
    for (Named<Settings> column : columns().filter(each -> isOfThese.test(each.value())).toList()) {
      Settings settings = column.value();
      regrouping.aggregate(
          settings.get(agg),
          new Regrouping.Wanted(
              column.name(),
              settings,
              settings.get(AggregateKeys.OF).stream().findFirst().map(definition::template),
              settings.find(AggregateKeys.WHERE).map(definition::template),
              column.at()));
    }
    return regrouping;
  }
}
