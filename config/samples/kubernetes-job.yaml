# A job of four ranks, one in each pod. See docs/launchers.md.
#
# This manifest has never been applied to a cluster or checked against Kubernetes' schema. What is
# tested is that ranks start from these variables, set by a script in two network namespaces.

# The pods wait until it has the key "secret". It is left out so that no two jobs share a published one.
apiVersion: v1
kind: Secret
metadata:
  name: roundhouse
---
# Gives each pod the name solver-INDEX.roundhouse.
apiVersion: v1
kind: Service
metadata:
  name: roundhouse
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    job-name: solver
---
apiVersion: batch/v1
kind: Job
metadata:
  name: solver
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  # A restarted pod cannot rejoin the others.
  backoffLimit: 0
  template:
    spec:
      subdomain: roundhouse
      restartPolicy: Never
      containers:
        - name: rank
          # Your image, with Java 25 and your program.
          image: registry.example.org/solver:1
          command: [java, --enable-native-access=ALL-UNNAMED, -cp, /app/app.jar, com.example.Main]
          # A JVM sizes its heap and its threads by these. Without them, each pod takes the whole node for its own.
          resources:
            limits:
              cpu: "2"
              memory: 4Gi
          env:
            - name: ROUNDHOUSE_SIZE
              value: "4"
            - name: ROUNDHOUSE_RENDEZVOUS
              value: solver-0.roundhouse:7400
            - name: ROUNDHOUSE_SECRET_FILE
              value: /etc/roundhouse/secret
          volumeMounts:
            - name: secret
              mountPath: /etc/roundhouse
              readOnly: true
      volumes:
        - name: secret
          secret:
            secretName: roundhouse
            items:
              - key: secret
                path: secret
