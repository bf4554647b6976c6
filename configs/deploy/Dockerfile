# From the repository's root: docker build -f configs/deploy/Dockerfile -t memsieve .
FROM python:3.14-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/memsieve \
    && /opt/memsieve/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.14-slim
RUN useradd --uid 10001 --no-create-home memsieve \
    && install -d -o memsieve -g memsieve -m 0700 /data
COPY --from=build /opt/memsieve /opt/memsieve
ENV PATH=/opt/memsieve/bin:$PATH MEMSIEVE_DATA_DIR=/data
USER 10001
VOLUME /data
EXPOSE 8750 8751
HEALTHCHECK CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8751/readyz')"]
ENTRYPOINT ["memsieve"]
CMD ["serve"]
