package dev.grainline.additivity;

import dev.grainline.check.Check;
import dev.grainline.check.Rule;
import dev.grainline.check.Severity;
import dev.grainline.check.Subject;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a model says under {@code additivity}.
 *
 * @param time the column that places the rows that its claims are about, if they lie in time
 * @param isOfInput whether those are the rows that it reads, because it merges its entities away
 */
public record Declaration(
    Settings settings, Optional<String> time, boolean isOfInput, ZoneId zone) {
  /** Reports what cannot mean anything in this model. */
  public void check(boolean isTimed, Diagnostics diagnostics) {
    List<Named<Stay>> dimensions = settings.get(AdditivityKeys.DIMENSIONS);
    if (!dimensions.isEmpty() && !settings.has(AdditivityKeys.ENTITY)) {
      diagnostics.error(
          settings.at(AdditivityKeys.DIMENSIONS),
          "the dimensions do not say whose values they are",
          "add entity: COLUMN, the column whose distinct values are counted");
    }
    for (Named<Stay> dimension : dimensions) {
      if (time.isEmpty() && dimension.value().size().isPresent()) {
        diagnostics.error(
            dimension.at(),
            "nothing places this model's rows in one " + dimension.value() + " or another",
            "add time: COLUMN, or write " + dimension.name() + ": always");
      }
    }
    for (Named<AdditivityKeys.Rule> measure : settings.get(AdditivityKeys.MEASURES)) {
      AdditivityKeys.Rule rule = measure.value();
      if (rule.adds().map(String::isBlank).orElse(!rule.isNever() && rule.overTime().isEmpty())) {
        diagnostics.error(
            measure.at(),
            "nothing says how " + measure.name() + " adds up",
            "write never, {over_time: last}, or {adds: \"the reason\"}");
      } else if (!isTimed && rule.overTime().isPresent() && !rule.isFlow()) {
        diagnostics.error(
            measure.at(),
            measure.name()
                + " does not add across time, but nothing places this model's rows in time",
            "add time: COLUMN");
      }
    }
  }

  /** A profile with these claims in place of any inherited about the same columns. */
  public Profile withClaims(Profile profile) {
    List<Claim> claims = new ArrayList<>(profile.claims);
    for (Named<Stay> dimension : settings.get(AdditivityKeys.DIMENSIONS)) {
      Claim own =
          new Claim(
              ColumnSets.of(settings.find(AdditivityKeys.ENTITY).orElse("")),
              ColumnSets.of(dimension.name()),
              dimension.value());
      claims.removeIf(
          claim ->
              claim.entity().equals(own.entity()) && claim.dimension().equals(own.dimension()));
      claims.add(own);
    }
    return profile.claiming(claims);
  }

  public Profile withMeasures(Profile profile, String model, String timeColumn) {
    Profile result = profile.knowing(rules().keySet());
    Set<String> time = ColumnSets.of(List.of(TimeSql.DS, timeColumn));
    Set<String> owner =
        profile.keys.stream()
            .filter(key -> !Collections.disjoint(key, time))
            .findFirst()
            .map(key -> ColumnSets.minus(key, time))
            .orElse(Set.of(ColumnSets.ENTITY));
    for (Map.Entry<String, AdditivityKeys.Rule> measure : rules().entrySet()) {
      AdditivityKeys.Rule rule = measure.getValue();
      Quantity known = result.quantity(measure.getKey());
      if (rule.isFlow()) {
        known = known.only(hazard -> !hazard.isOfTime() && hazard.stops(ColumnSets.DS));
      } else if (rule.isNever()) {
        Hazard.Intensive never = new Hazard.Intensive("declared never to add, in " + model);
        known = declared(known, Hazard.always(never, Hazard.Verdict.WRONG));
      } else if (rule.overTime().isPresent()) {
        String word = rule.overTime().get();
        Hazard.Level level =
            new Hazard.Level(
                model + " declares it semi-additive (over_time: " + word + ")",
                Optional.of(Pick.valueOf(word.toUpperCase(Locale.ROOT))),
                false);
        known =
            declared(
                known,
                new Hazard(
                    level, Hazard.Verdict.WRONG, owner, time.stream().map(Set::of).toList()));
      }
      if (rule.adds().isPresent()) {
        // A level is still read as one: to vouch changes no number.
        known =
            known
                .each(
                    hazard ->
                        Optional.of(hazard.atMost(Hazard.Verdict.VOUCHED)).filter(Hazard::isOfTime))
                .with(known.traits().vouched(rule.adds().get()));
      }
      result = result.with(measure.getKey(), known);
    }
    return result;
  }

  /** What is declared of each measure, by its name in lower case. */
  Map<String, AdditivityKeys.Rule> rules() {
    Map<String, AdditivityKeys.Rule> rules = new LinkedHashMap<>();
    settings
        .get(AdditivityKeys.MEASURES)
        .forEach(each -> rules.put(ColumnSets.of(each.name()), each.value()));
    return rules;
  }

  /** A declaration takes the place of what was only inferred of the kind of number that it is. */
  private static Quantity declared(Quantity known, Hazard own) {
    return known
        .only(
            hazard ->
                !(hazard.reason() instanceof Hazard.Level)
                    && (hazard.verdict() == Hazard.Verdict.WRONG || hazard.isCopy()))
        .as(known.isMeasure() ? known.nature() : Quantity.Simple.TOTAL)
        .with(known.traits().inferred(false))
        .plus(own);
  }

  /** A blocking test for each claim, and one that the measures are columns. */
  public List<Check> checks() {
    List<Check> checks = new ArrayList<>();
    for (Named<Stay> dimension : settings.get(AdditivityKeys.DIMENSIONS)) {
      if (dimension.value() != Stay.NEVER) {
        Claim claim =
            new Claim(settings.get(AdditivityKeys.ENTITY), dimension.name(), dimension.value());
        checks.add(
            new Check(
                "additivity(" + dimension.name() + ")",
                Severity.ERROR,
                dimension.at(),
                Optional.empty(),
                new SingleValued(claim, time, isOfInput, zone, dimension.at())));
      }
    }
    List<String> measures =
        settings.get(AdditivityKeys.MEASURES).stream().map(Named::name).toList();
    if (!measures.isEmpty()) {
      checks.add(
          new Check(
              "additivity(measures)",
              Severity.ERROR,
              settings.at(AdditivityKeys.MEASURES),
              Optional.empty(),
              new Present(measures)));
    }
    return checks;
  }

  /** A misspelt measure would guard nothing. A test's columns are looked for before it runs. */
  private record Present(List<String> columns) implements Rule.Query {
    @Override
    public String definition() {
      return "present" + ColumnSets.of(columns);
    }

    @Override
    public String offenders(Subject subject, Dialect dialect) {
      return "SELECT " + Subject.PARTITION + " FROM " + subject.rows() + " AS tested WHERE FALSE";
    }

    @Override
    public String complaint(long count) {
      return "a measure is no column";
    }
  }
}
