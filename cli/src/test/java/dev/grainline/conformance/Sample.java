package dev.grainline.conformance;

import java.util.Locale;
import net.jqwik.api.lifecycle.LifecycleContext;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;
import net.jqwik.api.lifecycle.SkipExecutionHook;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * With {@code -Dgrainline.ENGINE.sample=K/N}, runs the Kth of N parts of the suite on that engine.
 * A test's part follows from its name alone, so the N parts together are the whole.
 */
public final class Sample implements ExecutionCondition, SkipExecutionHook {
  private static final String LEFT_OUT = "not in this sample";

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    boolean isOneTest =
        context.getUniqueId().matches(".*/\\[(method|test-template-invocation):[^/]*");
    return !isOneTest
            || !isOfTheSuite(context.getRequiredTestClass())
            || holds(
                context.getRequiredTestMethod().getName()
                    + context.getUniqueId().replaceFirst(".*/\\[(method:.*|.*:#)", ""))
        ? ConditionEvaluationResult.enabled("in the sample")
        : ConditionEvaluationResult.disabled(LEFT_OUT);
  }

  @Override
  public SkipResult shouldBeSkipped(LifecycleContext context) {
    return context instanceof PropertyLifecycleContext property
            && isOfTheSuite(property.containerClass())
            && !holds(property.targetMethod().getName())
        ? SkipResult.skip(LEFT_OUT)
        : SkipResult.doNotSkip();
  }

  /** An engine's own tests are all run. */
  private static boolean isOfTheSuite(Class<?> topic) {
    return topic.getPackage().equals(Sample.class.getPackage());
  }

  private static boolean holds(String test) {
    String engine = TestEngine.current().name().toLowerCase(Locale.ROOT);
    String[] part = System.getProperty("grainline." + engine + ".sample", "1/1").split("/", -1);
    return Math.floorMod(test.hashCode(), Integer.parseInt(part[1])) + 1
        == Integer.parseInt(part[0]);
  }
}
