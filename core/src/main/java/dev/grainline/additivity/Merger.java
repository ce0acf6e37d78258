package dev.grainline.additivity;

import dev.grainline.additivity.Hazard.Verdict;
import dev.grainline.engine.TimeSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * What becomes of a quantity when rows are merged into groups.
 *
 * @param kept the input's columns that have one value in each group
 */
record Merger(Groups target, Set<String> kept) {
  /** The hazards that a sum runs into. */
  List<Hazard> stopping(Quantity of) {
    return of.hazards().stream()
        .filter(hazard -> hazard.verdict() != Verdict.VOUCHED && stops(hazard))
        .toList();
  }

  Merger keeping(Set<String> more) {
    return new Merger(target, ColumnSets.plus(kept, more));
  }

  Quantity added(Quantity of) {
    Quantity.Nature nature =
        of.nature() instanceof Quantity.Distinct
            ? of.withoutState().nature()
            : Quantity.Simple.TOTAL;
    return new Quantity(nature, of.hazards(), Map.of(), of.traits().derived())
        .map(hazard -> hazard.ownedBy(ColumnSets.minus(hazard.owner(), Set.of(ColumnSets.ENTITY))))
        .each(this::inResult);
  }

  /**
   * One value of each group, such as the greatest. The greatest balance is a balance still, and the
   * latest ratio a ratio.
   */
  Quantity chosen(Quantity of) {
    Quantity result =
        of.only(hazard -> false).with(of.traits().derived().typed(of.traits().type()));
    result = result.each(hazard -> inResult(hazard).map(Hazard::doubted));
    for (Hazard own : of.hazards()) {
      Hazard hazard = identified(own, target.dimensions()).unpicked();
      Optional<Hazard> grouped = inResult(hazard);
      if (!hazard.isBetweenRows()) {
        result = result.plus(grouped.stream().toList());
        continue;
      }
      if (hazard.isOfTime() && target.hasDs() && grouped.isPresent()) {
        Hazard later = Hazard.acrossTime(hazard.reason(), hazard.verdict(), grouped.get().owner());
        result = result.plus(hazard.reason() instanceof Hazard.Level ? later : later.softened());
      }
      // Where it takes more than ds to tell two copies apart, they may be in two groups of one
      // period.
      if (!hazard.isOfTime()
          || !target.hasDs()
          || !kept.contains(TimeSql.DS)
          || hazard.stops(ColumnSets.DS)) {
        result =
            result.plus(
                grouped
                    .map(each -> each.unless().isEmpty() ? each.doubted() : each.softened())
                    .stream()
                    .toList());
      }
    }
    return result;
  }

  /** An average never adds, and does not give back the sum of what does not add. */
  Quantity averaged(Quantity of, Verdict verdict) {
    Quantity result =
        chosen(of)
            .only(hazard -> hazard.reason() instanceof Hazard.Level || !hazard.isBetweenRows());
    for (Hazard hazard : of.only(each -> each.isCopy() && stops(each)).hazards()) {
      result = result.plus(hazard.gathered(Set.of()).doubted());
    }
    return result.plus(Hazard.always(new Hazard.Intensive("an average"), verdict));
  }

  /** A column of the grain, each of whose values stands once in each group that has it. */
  Quantity dimension(Quantity of) {
    return chosen(of)
        .map(Hazard::softened)
        .as(of.nature() == Quantity.Simple.FLAG ? of.nature() : Quantity.Simple.VALUE)
        .with(of.traits().inferred(false));
  }

  /**
   * A distinct count, of the entity that its claims call {@code entity}.
   *
   * @param fixed the columns that have one value in the rows that count
   */
  Quantity counted(Quantity.Distinct count, String entity, Set<String> fixed, Verdict verdict) {
    List<Claim> claims = new ArrayList<>();
    Set<String> owner = new TreeSet<>(target.hasDs() ? ColumnSets.DS : Set.of());
    Set<String> lifelong = new TreeSet<>();
    List<String> overlapping = new ArrayList<>();
    for (String dimension : ColumnSets.minus(target.dimensions(), Set.of(ColumnSets.PARTITION))) {
      List<Stay> stays =
          fixed.contains(dimension)
              ? List.of(Stay.ALWAYS)
              : Claim.stays(count.claims(), entity, dimension);
      stays.forEach(stay -> claims.add(new Claim(Claim.ANY, dimension, stay)));
      (stays.stream().anyMatch(stay -> stay.contains(target.span())) ? owner : overlapping)
          .add(dimension);
      if (stays.contains(Stay.ALWAYS)) {
        lifelong.add(dimension);
      }
    }
    String time = kept.contains(ColumnSets.PARTITION) ? ColumnSets.PARTITION : TimeSql.DS;
    boolean isByTime = target.hasDs() || kept.contains(ColumnSets.PARTITION);
    if (isByTime) {
      owner.add(time);
    }
    List<Hazard> hazards = new ArrayList<>();
    for (String dimension : overlapping) {
      Stay claimed = Claim.longest(count.claims(), entity, dimension);
      Hazard.Overlap overlap =
          new Hazard.Overlap(count.entity(), ColumnSets.shown(dimension), claimed, target.span());
      hazards.add(new Hazard(overlap, verdict, owner, List.of(Set.of(dimension))));
    }
    // That each partition has one ds says nothing of an entity.
    List<Claim> own =
        count.claims().stream()
            .filter(
                claim ->
                    entity.equals(Claim.ANY)
                        || !claim.entity().equals(Claim.ANY)
                        || claim.stay() == Stay.ALWAYS)
            .toList();
    Stay within = fixed.contains(time) ? Stay.ALWAYS : Claim.longest(own, entity, time);
    if (isByTime && within != Stay.NEVER) {
      claims.add(new Claim(Claim.ANY, time, within));
    }
    if (isByTime && target.span() != Stay.ALWAYS && within != Stay.ALWAYS) {
      Hazard.Recurrence recurrence = new Hazard.Recurrence(count.entity(), target.span(), within);
      hazards.add(new Hazard(recurrence, verdict, lifelong, List.of(Set.of(time))));
    }
    return new Quantity(
        new Quantity.Distinct(count.entity(), count.model(), count.stored(), claims, false),
        hazards);
  }

  /** The claims that hold of the groups. */
  List<Claim> claims(List<Claim> all) {
    Renaming renaming = Renaming.keeping(target.dimensions()::contains);
    List<Claim> lasting =
        all.stream().filter(claim -> claim.stay().contains(target.span())).toList();
    return Claim.renamed(lasting, renaming).stream()
        .filter(claim -> !claim.dimension().equals(Claim.ANY))
        .filter(
            claim ->
                !claim.dimension().equals(ColumnSets.MOMENT) || target.time() == Groups.Time.KEPT)
        .toList();
  }

  /** A hazard as it stands among the groups. Rows of one partition are of one period too. */
  Optional<Hazard> inResult(Hazard hazard) {
    boolean isOneTime = !target.hasDs() && target.time() != Groups.Time.MERGED;
    Set<String> passed = target.hasDs() ? kept : ColumnSets.minus(kept, ColumnSets.DS);
    boolean staysApart = target.hasDs() && hazard.stops(kept) && !stops(hazard);
    boolean sharesTime = target.hasDs() && hazard.owner().contains(TimeSql.DS);
    return (isOneTime
            ? hazard.given(List.of(Dependency.fixing(ColumnSets.DS)))
            : Optional.of(hazard))
        .map(each -> each.renamed(Renaming.keeping(passed::contains)))
        .map(each -> sharesTime ? each.ownedBy(ColumnSets.plus(each.owner(), ColumnSets.DS)) : each)
        .map(each -> staysApart ? each.orUnless(List.of(ColumnSets.DS)) : each);
  }

  /** Whatever keeps one value of a level for each grain says thereby whose level it is. */
  static Hazard identified(Hazard hazard, Set<String> grain) {
    return hazard.owner().contains(ColumnSets.ENTITY)
        ? hazard.ownedBy(
            ColumnSets.minus(
                ColumnSets.plus(hazard.owner(), grain), Set.of(ColumnSets.ENTITY, TimeSql.DS)))
        : hazard;
  }

  private boolean stops(Hazard hazard) {
    return hazard.stops(kept)
        && !(hazard.reason() instanceof Hazard.Recurrence recurrence
            && !hazard.unless().isEmpty()
            && !recurrence.span().contains(recurrence.within())
            && recurrence.within().contains(target.span()));
  }
}
