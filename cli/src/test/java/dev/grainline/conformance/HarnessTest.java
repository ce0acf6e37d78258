package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** What the other topics rely on. */
class HarnessTest extends Conformance {
  private static final List<Path> USED = new ArrayList<>();

  @Property(tries = 3)
  void eachTryGetsAProjectThatIsRemovedAfterIt(@ForAll long unused) {
    assertThat(USED)
        .noneMatch(Files::exists)
        .hasSizeLessThan(has(Capability.QUICK_STATEMENTS) ? 3 : 1);
    USED.add(project().execute("CREATE TABLE t (n int)").directory());
  }

  @Property
  void aPropertyIsShortByDefault(@ForAll long unused) {
    assertThat(++tries).isLessThanOrEqualTo(10);
  }

  private int tries;

  @Test
  void rowsCompareByValueAndSortWithNullLast() {
    String json = "[{\"a\":null,\"b\":[]},{\"a\":10.0,\"b\":[2.50]},{\"a\":9,\"b\":{\"k\":1}}]";
    assertThat(Rows.sorted(Rows.parse(json)))
        .containsExactly(row(9, Map.of("k", 1)), row(10, List.of(2.5)), row(null, List.of()));
  }
}
