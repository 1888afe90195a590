package io.roundhouse.internal.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Needs a C compiler and libibverbs-dev. */
@Tag("lab")
class VerbsAbiTest {
  @Test
  void everyOffsetSizeAndConstantMatchesTheInstalledHeader(@TempDir Path folder) throws Exception {
    Map<String, Long> expected = expressions();
    StringBuilder source = new StringBuilder();
    for (String header : new String[] {"infiniband/verbs.h", "errno.h", "stdio.h"}) {
      source.append("#include <").append(header).append(">\n");
    }
    source.append("#define SHOW(e) printf(\"%s = %ld\\n\", #e, (long) (e));\nint main(void) {\n");
    expected.keySet().forEach(expression -> source.append("SHOW(" + expression + ")\n"));
    Path file = Files.writeString(folder.resolve("abi.c"), source.append("}\n"));
    String program = folder.resolve("abi").toString();

    Commands.run("cc", "-o", program, file.toString());

    assertThat(Commands.run(program).lines())
        .hasSizeGreaterThan(200)
        .containsExactlyElementsOf(
            expected.entrySet().stream().map(e -> e.getKey() + " = " + e.getValue()).toList());
  }

  /** C expressions, and the values that the bindings take them to have. */
  private static Map<String, Long> expressions() throws IllegalAccessException {
    Map<String, Long> values = new LinkedHashMap<>();
    for (var constant : Constants.class.getDeclaredFields()) {
      values.put(constant.getName(), constant.getLong(null));
    }
    for (var layout : Structs.class.getDeclaredFields()) {
      switch (layout.get(null)) {
        case Struct(String name, long size) -> values.put("sizeof(struct " + name + ")", size);
        case Field(String struct, String member, long offset, int size) -> {
          values.put("offsetof(struct %s, %s)".formatted(struct, member), offset);
          values.put("sizeof(((struct %s *) 0)->%s)".formatted(struct, member), (long) size);
        }
        default -> throw new AssertionError("no way to check " + layout);
      }
    }
    return values;
  }
}
