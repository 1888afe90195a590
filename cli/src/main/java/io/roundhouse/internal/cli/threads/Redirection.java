package io.roundhouse.internal.cli.threads;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodBuilder;
import java.lang.classfile.MethodElement;
import java.lang.classfile.Opcode;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.Map;
import java.util.Set;

/** Rewrites a class so that it uses {@link OwnSystem}. */
final class Redirection implements CodeTransform {
  private static final ClassDesc OWN_SYSTEM = ClassDesc.of(OwnSystem.class.getName());

  private static final Map<String, Set<String>> MEMBERS =
      Map.of(
          "Ljava/lang/System;",
              Set.of(
                  "out", "err", "in", "setOut", "setErr", "setIn", "exit", "getenv", "setProperty"),
          "Ljava/lang/Runtime;", Set.of("exit", "addShutdownHook", "removeShutdownHook"),
          "Ljava/lang/Thread;",
              Set.of("setDefaultUncaughtExceptionHandler", "getDefaultUncaughtExceptionHandler"),
          "Ljava/lang/IO;", Set.of("readln"));

  /**
   * The stack keeps its types, and working the maps out anew would need classes that may be absent.
   */
  private static final ClassFile FILES = ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS);

  private Redirection() {}

  static byte[] of(byte[] original) {
    ClassModel model = FILES.parse(original);
    for (PoolEntry entry : model.constantPool()) {
      if (entry instanceof MemberRefEntry member && covers(member)) {
        return FILES.transformClass(
            model, ClassTransform.transformingMethods(Redirection::rewrite));
      }
    }
    return original;
  }

  private static void rewrite(MethodBuilder method, MethodElement element) {
    if (element instanceof CodeModel code) {
      method.withCode(
          body -> {
            body.transform(code, new Redirection());
            code.findAttribute(Attributes.stackMapTable())
                .ifPresent(maps -> body.with(StackMapTableAttribute.of(maps.entries())));
          });
    } else {
      method.with(element);
    }
  }

  @Override
  public void accept(CodeBuilder code, CodeElement element) {
    if (element instanceof FieldInstruction read && covers(read.field())) {
      code.invokestatic(
          OWN_SYSTEM, read.name().stringValue(), MethodTypeDesc.of(read.typeSymbol()));
    } else if (element instanceof InvokeInstruction call && covers(call.method())) {
      MethodTypeDesc type = call.typeSymbol();
      code.invokestatic(
          OWN_SYSTEM,
          call.name().stringValue(),
          call.opcode() == Opcode.INVOKESTATIC
              ? type
              : type.insertParameterTypes(0, call.owner().asSymbol()));
    } else if (element instanceof InvokeDynamicInstruction site
        && site.bootstrapArgs().stream().anyMatch(Redirection::isCoveredHandle)) {
      code.invokedynamic(
          site.invokedynamic()
              .asSymbol()
              .withArgs(
                  site.bootstrapArgs().stream()
                      .map(Redirection::redirected)
                      .toArray(ConstantDesc[]::new)));
    } else {
      code.with(element);
    }
  }

  /** For a method reference, such as {@code System::exit}. */
  private static ConstantDesc redirected(ConstantDesc argument) {
    return argument instanceof DirectMethodHandleDesc handle && isCoveredHandle(handle)
        ? MethodHandleDesc.ofMethod(
            DirectMethodHandleDesc.Kind.STATIC,
            OWN_SYSTEM,
            handle.methodName(),
            handle.invocationType())
        : argument;
  }

  private static boolean isCoveredHandle(ConstantDesc argument) {
    return argument instanceof DirectMethodHandleDesc handle
        && covers(handle.owner(), handle.methodName());
  }

  private static boolean covers(MemberRefEntry member) {
    return covers(member.owner().asSymbol(), member.name().stringValue());
  }

  private static boolean covers(ClassDesc owner, String member) {
    return MEMBERS.getOrDefault(owner.descriptorString(), Set.of()).contains(member);
  }
}
