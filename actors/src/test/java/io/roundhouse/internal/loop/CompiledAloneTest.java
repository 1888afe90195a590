package io.roundhouse.internal.loop;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.HotSpotDiagnosticMXBean;
import io.roundhouse.internal.transport.FrameMemory;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

class CompiledAloneTest {
  @Test
  void theBuildMakesStagesTooLongToInline() throws IOException {
    int limit =
        Integer.parseInt(
            ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                .getVMOption("FreqInlineSize")
                .getValue());
    assertThat(codeBytes(EventLoop.class, "submit")).isGreaterThan(limit);
    assertThat(codeBytes(FrameMemory.class, "copy")).isGreaterThan(limit);
    assertThat(codeBytes(EventLoop.class, "enter")).isLessThan(limit);
  }

  private static int codeBytes(Class<?> type, String name) throws IOException {
    try (InputStream file = type.getResourceAsStream(type.getSimpleName() + ".class")) {
      return ClassFile.of().parse(file.readAllBytes()).methods().stream()
          .filter(method -> method.methodName().equalsString(name))
          .mapToInt(method -> method.findAttribute(Attributes.code()).orElseThrow().codeLength())
          .max()
          .orElseThrow();
    }
  }
}
