package io.roundhouse.internal.loop;

import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;

/**
 * Keeps a stack overflow out of the actors. An application thread checks for room before it takes a
 * number or runs the loop, so that the error strikes its own call while nothing has changed.
 *
 * <p>The check is a method with thousands of local variables. The interpreter makes that frame, and
 * compiled code only touches each page that the frame would need.
 */
public final class StackRoom {
  /** Enough for the actors' rare paths too, which load classes and write logs. */
  private static final int WORDS = 4096;

  private static final Runnable WIDE_FRAME = wideFrame();

  /** Never set. Not knowing that, a compiler must keep room to go back to the interpreter. */
  @SuppressWarnings("FieldCanBeFinal")
  private static boolean never = false;

  private StackRoom() {}

  public static void require() {
    WIDE_FRAME.run();
  }

  static void inWideFrame() {
    if (never) {
      throw new AssertionError();
    }
  }

  private static Runnable wideFrame() {
    ClassDesc own = ClassDesc.of(StackRoom.class.getName());
    byte[] bytes =
        ClassFile.of()
            .build(
                own.nested("WideFrame"),
                type ->
                    type.withInterfaceSymbols(ClassDesc.of(Runnable.class.getName()))
                        .withMethodBody(
                            ConstantDescs.INIT_NAME,
                            ConstantDescs.MTD_void,
                            0,
                            code ->
                                code.aload(0)
                                    .invokespecial(
                                        ConstantDescs.CD_Object,
                                        ConstantDescs.INIT_NAME,
                                        ConstantDescs.MTD_void)
                                    .return_())
                        .withMethodBody(
                            "run",
                            ConstantDescs.MTD_void,
                            ClassFile.ACC_PUBLIC,
                            code ->
                                code.iconst_0()
                                    .istore(WORDS)
                                    .invokestatic(own, "inWideFrame", ConstantDescs.MTD_void)
                                    .return_()));
    try {
      return MethodHandles.lookup()
          .defineClass(bytes)
          .asSubclass(Runnable.class)
          .getDeclaredConstructor()
          .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot define the stack's check", e);
    }
  }
}
