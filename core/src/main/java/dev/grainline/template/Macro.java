package dev.grainline.template;

import dev.grainline.config.Text;
import dev.grainline.config.TextFile;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.sql.internal.parse.Grammar;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A parsed macro.
 *
 * @param printed the names that it prints, which are its arguments unless they are built in
 * @param mentioned those, and the names of its sections
 * @param mistakes what is wrong with its text, reported when it is used
 */
record Macro(
    List<TemplateNode> body,
    Set<String> printed,
    Set<String> mentioned,
    List<Diagnostic> mistakes) {
  static Macro parse(TextFile file, Grammar grammar) {
    Diagnostics mistakes = new Diagnostics();
    List<TemplateNode> body = TemplateParser.parse(Text.of(file), grammar, mistakes);
    Macro macro = new Macro(body, new HashSet<>(), new HashSet<>(), mistakes.all());
    macro.collect(body);
    return macro;
  }

  private void collect(List<TemplateNode> nodes) {
    for (TemplateNode node : nodes) {
      if (node instanceof TemplateNode.Variable variable) {
        printed.add(Scope.head(variable.name()));
        mentioned.add(Scope.head(variable.name()));
      } else if (node instanceof TemplateNode.Block block) {
        mentioned.add(Scope.head(block.name()));
        collect(block.body());
      } else if (node instanceof TemplateNode.Listed list) {
        collect(list.text());
      } else if (node instanceof TemplateNode.Call call) {
        call.arguments().forEach(argument -> collect(argument.value()));
      }
    }
  }
}
