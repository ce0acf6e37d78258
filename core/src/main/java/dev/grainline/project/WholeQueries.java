package dev.grainline.project;

import dev.grainline.config.SqlSource;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.graph.Graph;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.model.Ref;
import dev.grainline.template.Template;
import dev.grainline.template.Templates;
import java.util.List;
import java.util.Set;

/** Expands SQL that belongs to no model, and in which every relation is whole. */
record WholeQueries(Templates templates, Graph graph) {
  Template expand(SqlSource sql, Set<Template.Kind> alsoAllowed, Diagnostics diagnostics) {
    Template template = templates.compile(sql, diagnostics);
    for (Template.Hole hole : template.holes()) {
      if (hole.kind() == Template.Kind.REF || hole.kind() == Template.Kind.SOURCE) {
        Ref ref = RejectsNode.owner(hole.ref().orElseThrow());
        List<String> known =
            graph.vertices().stream().map(vertex -> vertex.ref().toString()).toList();
        if (!known.contains(ref.toString())) {
          diagnostics.error(
              hole.at(), "there is no " + ref, Suggestions.fix(ref.toString(), known));
        }
      } else if (!alsoAllowed.contains(hole.kind())) {
        diagnostics.error(
            hole.at(),
            hole + " has no meaning here",
            "read {{ref.NAME}} or {{source.NAME}}, and filter it with WHERE");
      }
    }
    return template;
  }
}
