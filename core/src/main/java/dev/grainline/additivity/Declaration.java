package dev.grainline.additivity;

import dev.grainline.check.Check;
import dev.grainline.check.Rule;
import dev.grainline.check.Severity;
import dev.grainline.check.Subject;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.engine.Dialect;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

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
    for (Named<Optional<OverTime>> measure : settings.get(AdditivityKeys.MEASURES)) {
      if (!isTimed && measure.value().isPresent()) {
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
    Profile result = profile;
    for (Named<Optional<OverTime>> measure : settings.get(AdditivityKeys.MEASURES)) {
      NonAdditiveReason barrier =
          measure
              .value()
              .map(
                  rule ->
                      new NonAdditiveReason(
                          new NonAdditiveReason.Level(
                              model
                                  + " declares it semi-additive (over_time: "
                                  + ColumnSets.of(rule.name())
                                  + ")",
                              Optional.of(Pick.valueOf(rule.name())),
                              false),
                          Stream.of(ColumnSets.DS, Set.of(ColumnSets.of(timeColumn)))
                              .distinct()
                              .toList()))
              .orElse(
                  NonAdditiveReason.always(
                      new NonAdditiveReason.Intensive("declared never to add, in " + model)));
      String name = ColumnSets.of(measure.name());
      Quantity known =
          result.quantity(name).only(each -> !(each.reason() instanceof NonAdditiveReason.Level));
      result =
          result.with(
              name,
              new Quantity(
                      known.isMeasure() ? known.nature() : Quantity.Simple.TOTAL, known.barriers())
                  .plus(List.of(barrier)));
    }
    return result;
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
