package dev.grainline.project;

import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import dev.grainline.config.Text;
import dev.grainline.config.TextFile;
import dev.grainline.config.Yaml;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.engine.Adapter;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Value;
import dev.grainline.template.Template;
import dev.grainline.template.Templates;
import dev.grainline.template.internal.RelationColumns;
import dev.grainline.template.internal.Vars;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives each source and model the templates that have its vars. */
record ModelTemplates(Templates shared, Vars declared, LoadOptions options) {
  static ModelTemplates of(
      Map<String, TextFile> macros,
      Settings project,
      Target target,
      List<Adapter> adapters,
      LoadOptions options) {
    Vars vars =
        Vars.NONE
            .with(project.get(ProjectKeys.VARS), options.environment())
            .with(target.vars(), options.environment());
    String engine = target.adapter().dialect().name();
    Map<String, Value> fields =
        Map.of(
            "name",
            new Value.Chars(target.name()),
            "type",
            new Value.Chars(engine),
            "schema",
            new Value.Chars(target.places().schema()));
    List<String> engines = adapters.stream().map(adapter -> adapter.dialect().name()).toList();
    return new ModelTemplates(
        new Templates(macros, vars.overriddenBy(options.vars()), engine, engines, fields),
        vars,
        options);
  }

  ModelTemplates with(RelationColumns columns) {
    return new ModelTemplates(shared.with(columns), declared, options);
  }

  Templates of(Settings node) {
    return of(node.get(ModelKeys.VARS));
  }

  /** The value of {@code enabled}, with a template in it expanded. No text at all is false. */
  Yaml enabled(Yaml written, Optional<Yaml> vars, Diagnostics diagnostics) {
    if (!(written instanceof Yaml.Scalar scalar) || !scalar.value().contains("{{")) {
      return written;
    }
    Templates own =
        of(
            vars.flatMap(yaml -> ModelKeys.VARS.shape().read(yaml, new Diagnostics()))
                .orElse(List.of()));
    Text text = scalar.text();
    String word = own.compile(new SqlSource(text), diagnostics).render(Template.Hole::toString);
    return new Yaml.Scalar(
        new Text(
            word.isEmpty() ? "false" : word.replaceAll("^'|'$", ""),
            text.file(),
            text.from(),
            text.to()),
        true);
  }

  private Templates of(List<Named<Value>> own) {
    return own.isEmpty()
        ? shared
        : shared.with(declared.with(own, options.environment()).overriddenBy(options.vars()));
  }
}
