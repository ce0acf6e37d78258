package dev.grainline.materialization;

import dev.grainline.additivity.AdditivityKeys;
import dev.grainline.additivity.Declaration;
import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Reshaping;
import dev.grainline.additivity.Shaping;
import dev.grainline.check.Check;
import dev.grainline.check.UniqueKeys;
import dev.grainline.config.Named;
import dev.grainline.engine.TimeSql;
import dev.grainline.internal.Internal;
import dev.grainline.materialization.internal.ReshapingRecipe;
import dev.grainline.materialization.internal.aggregating.RollupKind;
import dev.grainline.materialization.internal.input.ColumnContract;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.template.Template;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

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
    return inference.finished(inference.computed());
  }

  public static Profile of(Node node) {
    if (node instanceof ModelNode model) {
      return model.profile();
    }
    Profile profile = Profile.ofSource(node.ref().toString()).listing(node.declared());
    for (List<String> key :
        node instanceof SourceNode ? UniqueKeys.of(node.declared()) : List.<List<String>>of()) {
      profile = profile.keyed(key, Optional.empty());
    }
    return Shaping.placed(profile, node.timing().timeColumn(), Optional.empty());
  }

  /** The tests of what a model says under {@code additivity}. */
  public static List<Check> checks(ModelNode model) {
    return declaration(model.declared(), model.timing(), model.recipe().inputs().get(0))
        .map(Declaration::checks)
        .orElse(List.of());
  }

  @Internal
  public static Optional<Declaration> declaration(Model model, Timing timing, Input input) {
    boolean isOfInput = model.get(ModelKeys.MATERIALIZATION).equals(new RollupKind().name());
    Optional<String> time =
        (isOfInput ? input.time() : timing.time())
            .or(() -> timing.calendar().map(unused -> TimeSql.DS));
    return model
        .find(AdditivityKeys.ADDITIVITY)
        .map(settings -> new Declaration(settings, time, isOfInput, timing.zone()));
  }

  private Profile computed() {
    return recipe instanceof ReshapingRecipe reshaping
        ? reshaping.profile(definition)
        : Reshaping.untraced(model.name());
  }

  /** Adds what every kind may declare: columns, a grain, {@code additivity} and expressions. */
  private Profile finished(Profile computed) {
    List<Named<Template>> expressions = ColumnContract.expressions(model, definition::template);
    Profile profile =
        Shaping.awaiting(computed.listing(model), expressions.stream().map(Named::name).toList());
    Optional<PartitionSize> size = timing.size().filter(unused -> timing.isTimed());
    for (List<String> unique :
        timing.keepsVersions() ? List.<List<String>>of() : UniqueKeys.of(model)) {
      profile = profile.keyed(unique, size);
    }
    if (model.find(ModelKeys.GRAIN).isPresent()) {
      List<String> key = new ArrayList<>(model.grain());
      key.addAll(recipe.beyondGrain());
      if (timing.form() == Timing.Form.VERSIONS) {
        key.add(Versions.VALID_FROM);
      }
      profile = profile.keyed(key, size);
    }
    profile = Shaping.placed(profile, timing.timeColumn(), size);
    Optional<Declaration> declaration = declaration(model, timing, recipe.inputs().get(0));
    declaration.ifPresent(own -> own.check(timing.isTimed(), definition.diagnostics()));
    UnaryOperator<Profile> declared =
        rows ->
            declaration
                .map(own -> own.withMeasures(rows, model.name(), timing.timeColumn()))
                .orElse(rows);
    profile = declared.apply(profile);
    for (Named<Template> expr : expressions) {
      profile =
          declared.apply(
              Shaping.computing(
                  profile,
                  expr,
                  recipe instanceof RollupKind.Rolling,
                  model.name(),
                  declaration,
                  definition.diagnostics()));
    }
    Profile claimed =
        declaration.isEmpty() || declaration.get().isOfInput()
            ? profile
            : declaration.get().withClaims(profile);
    return Shaping.living(claimed, timing.timeColumn());
  }
}
