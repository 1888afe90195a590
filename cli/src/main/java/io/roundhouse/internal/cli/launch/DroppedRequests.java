package io.roundhouse.internal.cli.launch;

import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import javax.lang.model.element.Element;
import javax.lang.model.element.Modifier;
import javax.lang.model.type.DeclaredType;
import javax.tools.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Warns of a statement that starts an operation and drops its request. A source file that the
 * launcher compiles has often seen neither an IDE nor Error Prone.
 */
final class DroppedRequests extends TreePathScanner<@Nullable Void, @Nullable Void>
    implements TaskListener {
  private static final String REQUEST = "io.roundhouse.Request";

  private final Trees trees;

  DroppedRequests(JavacTask task) {
    trees = Trees.instance(task);
  }

  @Override
  public void finished(TaskEvent event) {
    if (event.getKind() == TaskEvent.Kind.ANALYZE) {
      TreePath type = trees.getPath(event.getTypeElement());
      if (type != null) {
        scan(type, null);
      }
    }
  }

  @Override
  public @Nullable Void visitExpressionStatement(
      ExpressionStatementTree statement, @Nullable Void unused) {
    if (statement.getExpression() instanceof MethodInvocationTree call
        && startsOperation(new TreePath(getCurrentPath(), call))) {
      trees.printMessage(
          Diagnostic.Kind.WARNING,
          "nothing waits for this operation. Add .join(), or write 'var _ =' before it if you mean that",
          call,
          getCurrentPath().getCompilationUnit());
    }
    return super.visitExpressionStatement(statement, null);
  }

  /** A request's own methods, such as thenAccept, only attach work to one that has started. */
  private boolean startsOperation(TreePath call) {
    Element method = trees.getElement(call);
    return method != null
        && trees.getTypeMirror(call) instanceof DeclaredType result
        && isRequest(result.asElement())
        && (method.getModifiers().contains(Modifier.STATIC)
            || !isRequest(method.getEnclosingElement()));
  }

  private static boolean isRequest(@Nullable Element type) {
    return String.valueOf(type).equals(REQUEST);
  }
}
